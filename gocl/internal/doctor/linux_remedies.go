package doctor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gocl/gocl/gocl"
)

const systemVendors = "/etc/OpenCL/vendors"

// linux advises on Linux, also in WSL and in containers.
type linux struct{ *facts }

func (l linux) installLoader() string {
	d := l.distribution()
	if d == nixOS {
		return "put the lib folder of ocl-icd on LD_LIBRARY_PATH"
	}
	return "install the ICD loader: " + d.command(d.loader)
}

func (l linux) installLinker() string {
	if d := l.distribution(); d != nixOS && d != unknown {
		return "install binutils: " + d.command("binutils")
	}
	return "install binutils"
}

func (l linux) noDriver() Finding {
	remedy := l.installAnyDevice()
	if l.searchedBy != "" {
		remedy = "unset " + l.searchedBy + ", or point it at a folder of .icd files; if there is none, " + remedy
	}
	return Finding{Failure, "driver", "no .icd file in " + l.searched, remedy}
}

func (l linux) installAnyDevice() string {
	d := l.distribution()
	if d.pocl == "" {
		return "to run on the CPU, " + d.command(d.rusticl) + ", and set RUSTICL_ENABLE=llvmpipe"
	}
	return "to run on the CPU, " + d.command(d.pocl)
}

func (l linux) mendDriver(d library) string {
	switch isNVIDIA := containsAny(d.name, "nvidia"); {
	case isNVIDIA && l.wsl != 0:
		return "remove " + d.origin + ": NVIDIA has no OpenCL for WSL"
	case isNVIDIA && l.container:
		return "start the container with --gpus all and NVIDIA_DRIVER_CAPABILITIES=compute,utility, which bring in the host's library"
	}
	return "reinstall that driver, add its folder to LD_LIBRARY_PATH, or correct or remove " + d.origin
}

func (l linux) updateDriver(info gocl.DeviceInfo) string {
	if d := l.distribution(); info.PlatformName == "Clover" {
		return "use rusticl in place of Clover: " + d.command(d.rusticl) + ", and set RUSTICL_ENABLE=radeonsi"
	}
	return "update or reinstall the driver (" + info.PlatformName + ")"
}

func (l linux) findings() []Finding {
	if l.wsl == 0 {
		return l.unreached(l.reach)
	}
	if l.hasGPUDevice("") {
		return nil
	}
	// WSL hides which GPU there is.
	d := l.distribution()
	remedy := "for an Intel GPU, " + d.command(cmp.Or(d.intel, unknown.intel)) + "; for an AMD one, install ROCm for WSL; " +
		"NVIDIA has no OpenCL for WSL, so build the program for Windows itself"
	switch _, shared := l.deviceFiles["/dev/dxg"]; {
	case l.wsl == 1:
		remedy = "WSL 1 has no GPUs: in Windows, run wsl --set-version with this distribution's name and 2"
	case !shared && l.container:
		remedy = "start the container with --device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl"
	case !shared:
		remedy = "/dev/dxg is missing: in Windows, update the GPU's driver and run wsl --update"
	}
	return []Finding{{Warning, "GPU", "no GPU has a device in WSL", remedy}}
}

// What each vendor's OpenCL opens, how a container is given that, and the name of its driver in Mesa.
var linuxVendors = map[vendor]struct {
	files           []string
	flags, gallium  string
	driverFileParts []string
}{
	nvidia: {[]string{"/dev/nvidiactl"}, "--gpus all, which needs the NVIDIA Container Toolkit", "", []string{"nvidia"}},
	amd:    {[]string{"/dev/dri/", "/dev/kfd"}, "--device /dev/kfd --device /dev/dri", "radeonsi", []string{"amdocl"}},
	intel:  {[]string{"/dev/dri/"}, "--device /dev/dri", "iris", []string{"igdrcl"}},
}

// reach names the first thing that is missing between a program and the GPU.
func (l linux) reach(g gpu) string {
	v := linuxVendors[g.vendor]
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(l.deviceFiles)), func(file string) bool { return !containsAny(file, v.files...) })
	denied := slices.IndexFunc(files, func(file string) bool { return !l.deviceFiles[file] })
	switch {
	case len(files) == 0 && l.container:
		return "start the container with " + v.flags
	case denied >= 0 && l.container:
		return "start the container with --group-add and the number of the group that owns " + files[denied]
	case denied >= 0:
		return "you may not open " + files[denied] + ": run usermod -aG render,video $USER, and log in again"
	case l.searchedBy != "":
		return "unset " + l.searchedBy + ", which hides the system's drivers"
	case g.vendor == nvidia:
		return l.reachNVIDIA(g)
	case g.kernelDriver == "":
		return "no kernel driver has taken it: update the kernel and its firmware, and boot without nomodeset"
	}

	d := l.distribution()
	enable := "set RUSTICL_ENABLE=" + v.gallium
	own := map[vendor]string{amd: d.amd, intel: d.intel}[g.vendor]
	switch hasRusticl := l.hasDriver("rusticl"); {
	case hasRusticl && !strings.Contains(l.getenv("RUSTICL_ENABLE"), v.gallium):
		return enable + ", without which rusticl hides it"
	case l.hasDriver(v.driverFileParts...) && !hasRusticl:
		return "this release of " + string(g.vendor) + "'s driver does not take it: try another, or " + d.command(d.rusticl) + ", and " + enable
	case hasRusticl && (own == "" || l.hasDriver(v.driverFileParts...)):
		return "the installed drivers do not take it: try a newer Mesa, or another release of " + string(g.vendor) + "'s own"
	case own == "":
		return d.command(d.rusticl) + ", and " + enable
	}
	return d.command(own)
}

func (l linux) reachNVIDIA(g gpu) string {
	d := l.distribution()
	source := ""
	if d.nvidiaSource != "" {
		source = " (from " + d.nvidiaSource + ")"
	}
	switch {
	case l.hasDriver(linuxVendors[nvidia].driverFileParts...) && g.kernelDriver == "nvidia":
		return "reboot, as the kernel's module must match the library; if that is not enough, run nvidia-modprobe -u -c 0"
	case l.container:
		return "write the line libnvidia-opencl.so.1 to " + systemVendors + "/nvidia.icd, which images often lack"
	case d == alpine:
		return "NVIDIA's driver needs glibc, so use a distribution that has it"
	case g.kernelDriver == "nvidia" && d.nvidia != "":
		return d.command(d.nvidia) + source
	case d.nvidiaKernel == "":
		return "install NVIDIA's own driver, and reboot"
	}
	return "install NVIDIA's own driver" + source + ": " + d.nvidiaKernel + ", and reboot"
}
