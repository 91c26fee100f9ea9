package doctor

import (
	"fmt"
	"strings"
)

// A distribution names the packages of a family of Linux systems. A name is empty if the family has no such package.
type distribution struct {
	install                    string // a format for the packages' names
	loader, pocl, rusticl      string
	nvidia, amd, intel         string // the vendors' own OpenCL
	nvidiaKernel, nvidiaSource string // how to get the whole of NVIDIA's driver, and its repository
}

var (
	debian = distribution{
		install: "apt install %s", loader: "ocl-icd-libopencl1", pocl: "pocl-opencl-icd", rusticl: "mesa-opencl-icd",
		nvidia: "nvidia-opencl-icd", intel: "intel-opencl-icd",
		nvidiaKernel: "apt install nvidia-driver nvidia-opencl-icd", nvidiaSource: "non-free",
	}
	ubuntu = distribution{
		install: "apt install %s", loader: "ocl-icd-libopencl1", pocl: "pocl-opencl-icd", rusticl: "mesa-opencl-icd",
		nvidia: "libnvidia-compute-N, where N is the release that nvidia-smi shows", intel: "intel-opencl-icd",
		nvidiaKernel: "ubuntu-drivers install",
	}
	fedora = distribution{
		install: "dnf install %s", loader: "ocl-icd", pocl: "pocl", rusticl: "mesa-libOpenCL",
		nvidia: "xorg-x11-drv-nvidia-cuda", amd: "rocm-opencl", intel: "intel-compute-runtime",
		nvidiaKernel: "dnf install akmod-nvidia xorg-x11-drv-nvidia-cuda", nvidiaSource: "RPM Fusion",
	}
	arch = distribution{
		install: "pacman -S %s", loader: "ocl-icd", pocl: "pocl", rusticl: "opencl-mesa",
		nvidia: "opencl-nvidia", amd: "rocm-opencl-runtime", intel: "intel-compute-runtime",
		nvidiaKernel: "pacman -S nvidia-open opencl-nvidia",
	}
	suse = distribution{
		install: "zypper install %s", loader: "libOpenCL1", pocl: "pocl", rusticl: "Mesa-libRusticlOpenCL",
		nvidia: "nvidia-compute-G06", intel: "intel-opencl",
		nvidiaKernel: "zypper install nvidia-driver-G06-kmp-default nvidia-compute-G06", nvidiaSource: "NVIDIA's repository",
	}
	alpine = distribution{install: "apk add %s", loader: "opencl-icd-loader", rusticl: "mesa-rusticl"}
	gentoo = distribution{
		install: "emerge %s", loader: "dev-libs/opencl-icd-loader", pocl: "dev-libs/pocl", rusticl: "media-libs/mesa, with USE=opencl",
		nvidia: "x11-drivers/nvidia-drivers", amd: "dev-libs/rocm-opencl-runtime", intel: "dev-libs/intel-compute-runtime",
		nvidiaKernel: "emerge x11-drivers/nvidia-drivers",
	}
	nixOS = distribution{
		install: "add %s to hardware.graphics.extraPackages", loader: "ocl-icd", pocl: "pocl", rusticl: "mesa.opencl",
		amd: "rocmPackages.clr.icd", intel: "intel-compute-runtime",
		nvidiaKernel: `add "nvidia" to services.xserver.videoDrivers`,
	}
	unknown = distribution{
		install: "get your distribution's package of %s", loader: "ocl-icd", pocl: "PoCL", rusticl: "Mesa's rusticl",
		nvidia: "NVIDIA's OpenCL", amd: "ROCm's OpenCL", intel: "Intel's compute-runtime",
	}
)

var distributions = map[string]distribution{
	"debian": debian, "ubuntu": ubuntu, "fedora": fedora, "rhel": fedora, "arch": arch, "suse": suse, "opensuse": suse,
	"alpine": alpine, "gentoo": gentoo, "nixos": nixOS,
}

// distribution goes by the nearest relative that is known.
func (f *facts) distribution() distribution {
	for _, id := range f.distributions {
		if d, known := distributions[strings.ToLower(id)]; known {
			return d
		}
	}
	return unknown
}

func (d distribution) command(packages string) string { return fmt.Sprintf(d.install, packages) }
