package doctor

import "github.com/gocl/gocl/gocl"

// macOS advises on a system that has OpenCL built in, with no drivers to install.
type macOS struct{ *facts }

const usePoCL = "to run on the CPU, brew install pocl opencl-icd-loader, and set GOCL_LOADER to " +
	"$(brew --prefix opencl-icd-loader)/lib/libOpenCL.dylib"

func (macOS) installLoader() string { return "this macOS lacks Apple's OpenCL; " + usePoCL }

func (macOS) installLinker() string { return "run xcode-select --install" }

func (macOS) installAnyDevice() string { return usePoCL }

func (macOS) updateDriver(info gocl.DeviceInfo) string {
	if info.PlatformName == "Apple" {
		return "update macOS, of which the driver is a part"
	}
	return "update or reinstall the driver (" + info.PlatformName + ")"
}

func (m macOS) findings() (findings []Finding) {
	if m.translated {
		findings = append(findings, Finding{Warning, "system", "this program is for Intel processors, and runs under Rosetta",
			"install Go for darwin/arm64, and build again"})
	}
	if m.hasGPUDevice("") || m.loader.failure != "" {
		return findings
	}
	remedy := "run from a desktop session and outside any sandbox, which can deny the GPU"
	switch {
	case m.loader.origin != "":
		remedy = "unset GOCL_LOADER: only Apple's own OpenCL reaches the GPU"
	case m.virtual:
		remedy = "run on the Mac itself: virtual machines, such as hosted CI runners, often have no GPU for OpenCL"
	}
	return append(findings, Finding{Warning, "GPU", "no GPU has a device", remedy})
}
