package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	systemVendors = "/etc/OpenCL/vendors"
	installDriver = "install a driver: your GPU vendor's, or PoCL for the CPU (Debian, Ubuntu: apt install pocl-opencl-icd; " +
		"Fedora: dnf install pocl)"
)

// A driver is a library that the loader is told to open.
type driver struct {
	origin  string // the ICD file or variable that names it
	library string
	err     error
}

func checkInstallation(report func(Finding)) {
	report(checkLoader())

	drivers, nowhere := registeredDrivers()
	usable := false
	for i, d := range drivers {
		if d.err == nil {
			drivers[i].err = load(d.library, "clGetExtensionFunctionAddress")
		}
		usable = usable || drivers[i].err == nil
	}
	if len(drivers) == 0 {
		report(nowhere)
	}
	for _, d := range drivers {
		report(d.finding(usable))
	}

	has := func(name string) bool {
		return slices.ContainsFunc(drivers, func(d driver) bool {
			return d.err == nil && strings.Contains(strings.ToLower(filepath.Base(d.library)), name)
		})
	}
	if has("pocl") {
		report(checkPoCLCache())
	}
	if _, err := os.Stat("/dev/nvidiactl"); err == nil && !has("nvidia") {
		report(Finding{Warning, "driver", "there is an NVIDIA GPU, but no ICD file names its driver",
			"write the line libnvidia-opencl.so.1 to " + systemVendors + "/nvidia.icd; containers often lack it"})
	}
}

func checkLoader() Finding {
	library := cmp.Or(os.Getenv("GOCL_LOADER"), "libOpenCL.so.1")
	err := load(library, "clGetPlatformIDs")
	switch {
	case err == nil:
		return Finding{OK, "loader", library, ""}
	case os.Getenv("GOCL_LOADER") != "":
		return Finding{Failure, "loader", err.Error(), "unset GOCL_LOADER, or set it to the path of libOpenCL.so.1"}
	}
	return Finding{Failure, "loader", err.Error(),
		"install the ICD loader (Debian, Ubuntu: apt install ocl-icd-libopencl1; Fedora: dnf install ocl-icd)"}
}

// registeredDrivers looks where the loaders do. It also gives the finding for when there is nothing there.
func registeredDrivers() (drivers []driver, nowhere Finding) {
	for _, library := range filepath.SplitList(os.Getenv("OCL_ICD_FILENAMES")) {
		drivers = append(drivers, driver{origin: "OCL_ICD_FILENAMES", library: library})
	}

	vendors, remedy := systemVendors, installDriver
	for _, variable := range []string{"OPENCL_VENDOR_PATH", "OCL_ICD_VENDORS"} {
		if value := os.Getenv(variable); value != "" {
			vendors, remedy = value, "unset "+variable+", or point it at a folder of .icd files; if there is none, "+installDriver
		}
	}
	// Besides a folder, ocl-icd takes one ICD file or one library.
	entries, err := os.ReadDir(vendors)
	switch {
	case err != nil && strings.HasSuffix(vendors, ".icd"):
		if _, err := os.Stat(vendors); err != nil && filepath.Base(vendors) == vendors {
			vendors = filepath.Join(systemVendors, vendors)
		}
		drivers = append(drivers, readICD(vendors))
	case err != nil && strings.Contains(filepath.Base(vendors), ".so"):
		drivers = append(drivers, driver{origin: "OCL_ICD_VENDORS", library: vendors})
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".icd" {
			drivers = append(drivers, readICD(filepath.Join(vendors, entry.Name())))
		}
	}
	return drivers, Finding{Failure, "driver", "no .icd file in " + vendors, remedy}
}

func readICD(path string) driver {
	text, err := os.ReadFile(path)
	library := strings.TrimSuffix(string(text), "\n")
	// The loader forgives nothing else, so neither does this.
	if err == nil && (library == "" || library != strings.Trim(library, " \t\r\n\ufeff")) {
		err = fmt.Errorf("it holds %.80q, and must hold only a library's name, with no blanks, CRLF or BOM", text)
	}
	return driver{path, library, err}
}

// finding grades a broken driver as a mere warning when another can be used.
func (d driver) finding(anyUsable bool) Finding {
	if d.err == nil {
		return Finding{OK, "driver", d.origin + " names " + d.library, ""}
	}
	status := Failure
	if anyUsable {
		status = Warning
	}
	return Finding{status, "driver", d.origin + ": " + d.err.Error(),
		"reinstall that driver, add its folder to LD_LIBRARY_PATH, or correct or remove " + d.origin}
}

func checkPoCLCache() Finding {
	dir := os.Getenv("POCL_CACHE_DIR")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			base = "/tmp"
		}
		dir = filepath.Join(base, "pocl")
	}
	if err := checkWritable(dir); err != nil {
		return Finding{Failure, "PoCL cache", fmt.Sprintf("%s cannot be written (%v), and PoCL needs it to compile", dir, err),
			"set POCL_CACHE_DIR to a folder that you can write"}
	}
	return Finding{OK, "PoCL cache", dir, ""}
}
