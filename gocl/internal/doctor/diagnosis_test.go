package doctor

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

var (
	cpu     = gocl.DeviceInfo{Type: gocl.CPU, Name: "cpu-AMD EPYC", Vendor: "AuthenticAMD"}
	geForce = gocl.DeviceInfo{Type: gocl.GPU, Name: "GeForce RTX 4060", Vendor: "NVIDIA Corporation"}
	rocm    = gocl.DeviceInfo{Type: gocl.GPU, Name: "gfx1030", Vendor: "Advanced Micro Devices, Inc."}
	clover  = gocl.DeviceInfo{Type: gocl.GPU, Name: "AMD Radeon", PlatformName: "Clover", CVersion: "OpenCL C 1.1 "}
	m2      = gocl.DeviceInfo{Type: gocl.GPU, Name: "Apple M2", PlatformName: "Apple", Default: true}
)

func devices(list ...gocl.DeviceInfo) []gocl.DeviceInfo { return list }

func drivers(names ...string) (list []library) {
	for _, name := range names {
		list = append(list, library{origin: "a.icd", name: name})
	}
	return list
}

func environment(name, value string) func(string) string {
	return func(asked string) string { return map[string]string{name: value}[asked] }
}

// expect takes a part of each finding that is not ok, in order.
func expect(t *testing.T, f facts, wanted ...string) {
	t.Helper()
	if f.getenv == nil {
		f.getenv = environment("", "")
	}
	findings := f.diagnose()
	if len(f.devices) == 0 {
		findings = append(findings, f.diagnoseNoDevice(findings))
	}
	var faults []string
	for _, finding := range findings {
		if finding.Status != OK {
			faults = append(faults, line(finding))
		}
	}
	matches := len(faults) == len(wanted)
	for i := 0; matches && i < len(faults); i++ {
		matches = strings.Contains(faults[i], wanted[i])
	}
	if !matches {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(faults, "\n"), strings.Join(wanted, "\n"))
	}
}

func line(f Finding) string { return strings.Join(strings.Fields(f.Text()), " ") }

func TestEachDistributionGetsItsOwnPackages(t *testing.T) {
	for ids, want := range map[string][3]string{
		"debian":                  {"apt install ocl-icd-libopencl1", "apt install pocl-opencl-icd", "apt install intel-opencl-icd"},
		"rocky rhel fedora":       {"dnf install ocl-icd", "dnf install pocl", "dnf install intel-compute-runtime"},
		"manjaro arch":            {"pacman -S ocl-icd", "pacman -S pocl", "pacman -S intel-compute-runtime"},
		"opensuse-leap suse":      {"zypper install libOpenCL1", "zypper install pocl", "zypper install intel-opencl"},
		"alpine":                  {"apk add opencl-icd-loader", "RUSTICL_ENABLE=llvmpipe", "apk add mesa-rusticl, and set RUSTICL_ENABLE=iris"},
		"gentoo":                  {"emerge dev-libs/opencl-icd-loader", "emerge dev-libs/pocl", "emerge dev-libs/intel-compute-runtime"},
		"nixos":                   {"ocl-icd on LD_LIBRARY_PATH", "add pocl to hardware.graphics", "add intel-compute-runtime to"},
		"something-of-their-own ": {"package of ocl-icd", "package of PoCL", "package of Intel's compute-runtime"},
	} {
		bare := facts{os: "linux", distributions: strings.Fields(ids), loader: library{failure: "missing"}, gpus: []gpu{{intel, "i915"}}}
		expect(t, bare, want[0], want[1], want[2], "mend the faults above")
	}
}

func TestALinuxGPUGetsTheFirstThingThatItLacks(t *testing.T) {
	const render, kfd, control = "/dev/dri/renderD128", "/dev/kfd", "/dev/nvidiactl"
	open, denied := map[string]bool{render: true, kfd: true, control: true}, map[string]bool{render: true, kfd: false}
	green, nouveau, red, blue := []gpu{{nvidia, "nvidia"}}, []gpu{{nvidia, "nouveau"}}, []gpu{{amd, "amdgpu"}}, []gpu{{intel, "i915"}}
	const rusticl, rocmLibrary = "libRusticlOpenCL.so.1", "/opt/rocm/lib/libamdocl64.so"
	for i, c := range []struct {
		ids    string
		f      facts
		remedy string
	}{
		{"pop ubuntu debian", facts{gpus: nouveau}, "ubuntu-drivers install"},
		{"fedora", facts{gpus: nouveau}, "(from RPM Fusion): dnf install akmod-nvidia"},
		{"alpine", facts{gpus: nouveau}, "needs glibc"},
		{"", facts{gpus: nouveau}, "install NVIDIA's own driver, and reboot"},
		{"debian", facts{gpus: green, deviceFiles: open}, "apt install nvidia-opencl-icd (from non-free)"},
		{"arch", facts{gpus: green, deviceFiles: open, drivers: drivers("libnvidia-opencl.so.1")}, "reboot"},
		{"arch", facts{gpus: green, deviceFiles: open, searchedBy: "OCL_ICD_VENDORS"}, "unset OCL_ICD_VENDORS"},
		{"arch", facts{gpus: red, deviceFiles: open}, "pacman -S rocm-opencl-runtime"},
		{"debian", facts{gpus: red, deviceFiles: open, devices: devices(clover)}, "apt install mesa-opencl-icd, and set RUSTICL_ENABLE=radeonsi"},
		{"arch", facts{gpus: red, deviceFiles: denied}, "/dev/kfd: run usermod -aG render,video"},
		{"arch", facts{gpus: blue, deviceFiles: denied}, "pacman -S intel-compute-runtime"},
		{"arch", facts{gpus: red, drivers: drivers(rocmLibrary)}, "try another, or pacman -S opencl-mesa"},
		{"arch", facts{gpus: blue, drivers: drivers(rusticl)}, "set RUSTICL_ENABLE=iris, without which"},
		{"debian", facts{gpus: red, drivers: drivers(rusticl), getenv: environment("RUSTICL_ENABLE", "radeonsi")}, "try a newer Mesa"},
		{"arch", facts{gpus: []gpu{{intel, ""}}}, "no kernel driver"},
		{"debian", facts{container: true, gpus: green}, "--gpus all"},
		{"debian", facts{container: true, gpus: red}, "--device /dev/kfd --device /dev/dri"},
		{"debian", facts{container: true, gpus: red, deviceFiles: denied}, "--group-add"},
		{"ubuntu", facts{container: true, gpus: green, deviceFiles: open}, "libnvidia-opencl.so.1 to /etc/OpenCL/vendors/nvidia.icd"},
		{"ubuntu", facts{wsl: 1}, "wsl --set-version"},
		{"ubuntu", facts{wsl: 2}, "wsl --update"},
		{"ubuntu", facts{wsl: 2, container: true}, "--device /dev/dxg"},
		{"ubuntu", facts{wsl: 2, deviceFiles: map[string]bool{"/dev/dxg": true}}, "apt install intel-opencl-icd"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			c.f.os, c.f.distributions, c.f.devices = "linux", strings.Fields(c.ids), append(c.f.devices, cpu)
			expect(t, c.f, c.remedy)
		})
	}
}

func TestOnlyAGPUWithNoDeviceIsAFault(t *testing.T) {
	expect(t, facts{os: "linux", gpus: []gpu{{nvidia, "nvidia"}, {amd, "amdgpu"}}, devices: devices(geForce, rocm)})
	expect(t, facts{os: "linux", wsl: 2, devices: devices(rocm)})
	expect(t, facts{os: "linux", gpus: []gpu{{intel, "xe"}, {intel, "i915"}, {nvidia, "nvidia"}}, devices: devices(geForce)},
		"warning GPU the Intel GPU has no device")
}

func TestABrokenDriverIsAFailureOnlyIfItIsTheLast(t *testing.T) {
	broken := []library{{origin: "nvidia.icd", name: "libnvidia-opencl.so.1", failure: "missing"}}
	expect(t, facts{os: "linux", drivers: broken}, "failure driver nvidia.icd: missing fix: reinstall", "mend the faults")
	expect(t, facts{os: "linux", drivers: broken, devices: devices(cpu), container: true},
		"warning driver nvidia.icd: missing fix: start the container with --gpus all")
	expect(t, facts{os: "linux", drivers: broken, devices: devices(rocm), wsl: 2}, "NVIDIA has no OpenCL for WSL")
	expect(t, facts{os: "linux", drivers: drivers("a.so"), gpus: []gpu{{vendor: amd}}, listBroken: true, listFailure: "crashed"},
		"failure devices they cannot be listed: crashed fix: one driver stops them all")
}

func TestMacOS(t *testing.T) {
	expect(t, facts{os: "darwin", devices: devices(m2)})
	expect(t, facts{os: "darwin", devices: devices(m2), translated: true}, "Rosetta fix: install Go for darwin/arm64")
	expect(t, facts{os: "darwin", devices: devices(cpu)}, "outside any sandbox")
	expect(t, facts{os: "darwin", devices: devices(cpu), loader: library{origin: "GOCL_LOADER"}}, "unset GOCL_LOADER")
	expect(t, facts{os: "darwin", loader: library{failure: "missing"}}, "brew install pocl", "mend the faults")
	expect(t, facts{os: "darwin", virtual: true, listFailure: "no driver (Apple) has a device; install pocl-opencl-icd"},
		"virtual machines", "none found: no driver (Apple) has a device fix: to run on the CPU, brew install pocl")
}

func TestADeviceThatCannotRunAKernel(t *testing.T) {
	const noLinker = "PoCL cannot run without a linker; install binutils"
	for _, c := range []struct {
		os            string
		device        gocl.DeviceInfo
		failure, want string
	}{
		{"darwin", m2, "hung", "failure device 0:0 Apple M2 cannot run a kernel: hung fix: update macOS"},
		{"darwin", cpu, noLinker, "without a linker fix: run xcode-select --install"},
		{"linux", cpu, noLinker, "without a linker fix: install binutils: dnf install binutils"},
		{"linux", clover, "crashed", "warning device 0:0 AMD Radeon cannot run a kernel: crashed fix: use rusticl"},
		{"windows", gocl.DeviceInfo{PlatformName: "OpenCLOn12"}, "crashed", "install the GPU vendor's own driver"},
	} {
		f := facts{os: c.os, distributions: []string{"fedora"}}
		if got := line(f.diagnoseDevice(c.device, c.failure)); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
