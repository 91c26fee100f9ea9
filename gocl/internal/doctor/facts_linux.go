package doctor

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

func (f *facts) gather() {
	const readAndWrite = 6
	f.readLinux(os.DirFS("/"), func(path string) bool { return syscall.Access(path, readAndWrite) == nil })
	f.loader.name = "libOpenCL.so.1"
	f.findICDs()
}

func (f *facts) readLinux(root fs.FS, mayOpen func(path string) bool) {
	read := func(name string) string {
		text, _ := fs.ReadFile(root, name) // a file that is missing says nothing
		return strings.TrimSpace(string(text))
	}
	glob := func(patterns ...string) (names []string) {
		for _, pattern := range patterns {
			matches, _ := fs.Glob(root, pattern)
			names = append(names, matches...)
		}
		return names
	}

	release, kernel := assignments(read("etc/os-release")), read("proc/sys/kernel/osrelease")
	f.release = cmp.Or(release["PRETTY_NAME"], "Linux") + ", kernel " + kernel
	f.distributions = strings.Fields(release["ID"] + " " + release["ID_LIKE"])
	f.container = glob(".dockerenv", "run/.containerenv") != nil || f.getenv("KUBERNETES_SERVICE_HOST") != ""
	switch {
	case strings.HasSuffix(kernel, "-Microsoft"):
		f.wsl = 1
	case strings.Contains(kernel, "microsoft-standard"):
		f.wsl = 2
	}

	for _, name := range glob("sys/bus/pci/devices/*/uevent") {
		device := assignments(read(name))
		maker, _, _ := strings.Cut(device["PCI_ID"], ":")
		isDisplay := len(device["PCI_CLASS"]) == 5 && device["PCI_CLASS"][0] == '3'
		// vfio-pci keeps a card for a virtual machine.
		if v := pciVendors[maker]; v != "" && isDisplay && device["DRIVER"] != "vfio-pci" {
			f.gpus = append(f.gpus, gpu{v, device["DRIVER"]})
		}
	}
	f.deviceFiles = map[string]bool{}
	for _, name := range glob("dev/nvidiactl", "dev/kfd", "dev/dxg", "dev/dri/renderD*") {
		f.deviceFiles["/"+name] = mayOpen("/" + name)
	}
	// A sandbox may hide the bus.
	if _, found := f.deviceFiles["/dev/nvidiactl"]; found {
		f.gpus = append([]gpu{{nvidia, "nvidia"}}, f.gpus...)
	}
}

// assignments reads lines of NAME=value.
func assignments(text string) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(line, "=")
		values[name] = strings.Trim(value, "\"'\n")
	}
	return values
}

// findICDs looks where the loaders do.
func (f *facts) findICDs() {
	for _, name := range filepath.SplitList(f.getenv("OCL_ICD_FILENAMES")) {
		f.drivers = append(f.drivers, library{origin: "OCL_ICD_FILENAMES", name: name})
	}
	f.searched = systemVendors
	if f.distribution() == nixOS {
		f.searched = "/run/opengl-driver/etc/OpenCL/vendors"
	}
	for _, variable := range []string{"OPENCL_VENDOR_PATH", "OCL_ICD_VENDORS"} {
		if value := f.getenv(variable); value != "" {
			f.searched, f.searchedBy = value, variable
		}
	}
	// Besides a folder, ocl-icd takes one ICD file or one library.
	entries, err := os.ReadDir(f.searched)
	switch path := f.searched; {
	case err != nil && strings.HasSuffix(path, ".icd"):
		if _, err := os.Stat(path); err != nil && filepath.Base(path) == path {
			path = filepath.Join(systemVendors, path)
		}
		f.drivers = append(f.drivers, readICD(path))
	case err != nil && strings.Contains(filepath.Base(path), ".so"):
		f.drivers = append(f.drivers, library{origin: f.searchedBy, name: path})
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".icd" {
			f.drivers = append(f.drivers, readICD(filepath.Join(f.searched, entry.Name())))
		}
	}
}

func readICD(path string) library {
	text, err := os.ReadFile(path)
	driver := library{origin: path, name: strings.TrimSuffix(string(text), "\n")}
	switch {
	case err != nil:
		driver.failure = err.Error()
	case driver.name == "" || driver.name != strings.Trim(driver.name, " \t\r\n\ufeff"):
		// The loader forgives nothing else, so neither does this.
		driver.failure = fmt.Sprintf("it holds %.80q, and must hold only a library's name, with no blanks, CRLF or BOM", text)
	}
	return driver
}
