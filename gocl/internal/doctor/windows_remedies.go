package doctor

import (
	"strings"

	"github.com/gocl/gocl/gocl"
)

// windows advises on a system where the loader and the driver both come with the display driver.
type windows struct{ *facts }

const compatibilityPack = `Microsoft's "OpenCL, OpenGL, and Vulkan Compatibility Pack" from the Store`

var displayDrivers = map[vendor]string{
	nvidia:   "NVIDIA's driver from nvidia.com/drivers",
	amd:      "AMD Software from amd.com/support",
	intel:    "Intel's graphics driver from intel.com",
	qualcomm: "the Adreno driver from the computer's maker, or " + compatibilityPack,
	unnamed:  "its vendor's driver in place of the Microsoft Basic Display Adapter",
}

func (w windows) installLoader() string {
	if len(w.gpus) == 0 {
		return "OpenCL.dll comes with a driver; " + w.installAnyDevice()
	}
	return "OpenCL.dll comes with the GPU's driver: install " + displayDrivers[w.gpus[0].vendor]
}

func (windows) installLinker() string { return "put MSYS2's binutils on PATH" }

func (w windows) noDriver() Finding {
	return Finding{Failure, "driver", `no display driver names one, nor does HKLM\` + vendorsKey, w.installAnyDevice()}
}

func (w windows) installAnyDevice() string {
	if w.arch == "arm64" {
		return "install " + compatibilityPack
	}
	return "install the GPU's driver, or " + compatibilityPack + "; to run on the CPU, install Intel's CPU Runtime for OpenCL"
}

func (windows) mendDriver(d library) string {
	switch {
	case strings.HasPrefix(d.origin, "HKLM"):
		return "reinstall that driver, or delete its value from the key, where an uninstalled one often stays"
	case d.origin == "OCL_ICD_FILENAMES":
		return "correct or unset OCL_ICD_FILENAMES"
	}
	return "reinstall that display driver; if its GPU is gone, remove it among Device Manager's hidden devices"
}

func (windows) updateDriver(info gocl.DeviceInfo) string {
	if info.PlatformName == "OpenCLOn12" {
		return "install the GPU vendor's own driver, or update " + compatibilityPack
	}
	return "update or reinstall the driver (" + info.PlatformName + ")"
}

func (w windows) findings() []Finding {
	return w.unreached(func(g gpu) string {
		return "install " + displayDrivers[g.vendor] + ", and see that Device Manager shows the GPU as working"
	})
}
