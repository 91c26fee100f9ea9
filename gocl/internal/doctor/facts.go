package doctor

import (
	"slices"
	"strings"

	"github.com/gocl/gocl/gocl"
)

// facts are all that the diagnosis knows of a machine. Only their gathering differs between systems, so any
// system's diagnosis runs on any other.
type facts struct {
	os, arch string // as GOOS and GOARCH
	release  string // for people
	getenv   func(string) string

	loader  library
	drivers []library
	gpus    []gpu

	devices     []gocl.DeviceInfo
	listFailure string
	listBroken  bool // by a driver that failed, crashed or hung

	// Linux
	distributions []string // ID and ID_LIKE of os-release
	container     bool
	wsl           int             // its version, or 0
	deviceFiles   map[string]bool // those of GPUs, and whether the user may open each
	searched      string          // the folder of ICD files
	searchedBy    string          // the variable that names it, if any

	// macOS
	translated, virtual bool
}

// A library is the loader, or a driver that the loader is told to open.
type library struct {
	origin   string // the ICD file, registry key or variable that names it
	name     string
	disabled bool   // in the registry
	failure  string // why it cannot be loaded
}

type gpu struct {
	vendor       vendor
	kernelDriver string // on Linux
}

type vendor string

const (
	nvidia   vendor = "NVIDIA"
	amd      vendor = "AMD"
	intel    vendor = "Intel"
	qualcomm vendor = "Qualcomm"
	// unnamed is a GPU that Windows runs as the Microsoft Basic Display Adapter.
	unnamed vendor = "unidentified"
)

var pciVendors = map[string]vendor{"10DE": nvidia, "1002": amd, "8086": intel}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool {
		return strings.Contains(strings.ToLower(text), strings.ToLower(part))
	})
}

// hasDriver reports whether a driver loads whose file has one of these in its name.
func (f *facts) hasDriver(parts ...string) bool {
	return slices.ContainsFunc(f.drivers, func(d library) bool {
		return d.failure == "" && !d.disabled && containsAny(d.name[strings.LastIndexAny(d.name, `/\`)+1:], parts...)
	})
}

// hasGPUDevice reports whether OpenCL 1.2 or newer reaches a GPU whose vendor or name has one of these in it.
func (f *facts) hasGPUDevice(parts ...string) bool {
	return slices.ContainsFunc(f.devices, func(d gocl.DeviceInfo) bool {
		return d.Type&gocl.GPU != 0 && !isTooOld(d) && containsAny(d.Vendor+" "+d.Name, parts...)
	})
}

func isTooOld(d gocl.DeviceInfo) bool { return containsAny(d.CVersion, "OpenCL C 1.0", "OpenCL C 1.1") }

func (f *facts) serves(v vendor) bool {
	if v == amd {
		return f.hasGPUDevice("AMD", "Advanced Micro", "Radeon")
	}
	return f.hasGPUDevice(string(v))
}
