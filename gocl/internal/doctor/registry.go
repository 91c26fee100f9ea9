package doctor

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A registry is HKEY_LOCAL_MACHINE. A key that cannot be read is empty.
type registry interface {
	subkeys(path string) []string
	values(path string) map[string]string // numbers in decimal, and the first text of a list
}

// Display drivers name their library under their own device or one of its software components. Others, such as
// runtimes for the CPU, use vendorsKey.
const (
	vendorsKey    = `SOFTWARE\Khronos\OpenCL\Vendors`
	displayKey    = `SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}`
	componentsKey = `SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}`
	versionKey    = `SOFTWARE\Microsoft\Windows NT\CurrentVersion`
)

var pciVendorID = regexp.MustCompile(`VEN_(\w{4})`)

func (f *facts) readWindows(r registry) {
	// ProductName is left out, since Windows 11 calls itself Windows 10 there.
	version := r.values(versionKey)
	f.release = strings.Join(strings.Fields("Windows "+version["DisplayVersion"]+" build "+version["CurrentBuildNumber"]), " ")
	f.loader.name = "OpenCL.dll"

	for name := range strings.FieldsFuncSeq(f.getenv("OCL_ICD_FILENAMES"), func(r rune) bool { return r == ';' }) {
		f.drivers = append(f.drivers, library{origin: "OCL_ICD_FILENAMES", name: name})
	}
	for _, class := range []string{displayKey, componentsKey} {
		for _, instance := range r.subkeys(class) {
			device := r.values(class + `\` + instance)
			if name := device["OpenCLDriverName"]; name != "" {
				f.drivers = append(f.drivers, library{origin: cmp.Or(device["DriverDesc"], "a display driver"), name: name})
			}
			if v := vendorOf(strings.ToUpper(device["MatchingDeviceId"])); v != "" && class == displayKey {
				f.gpus = append(f.gpus, gpu{vendor: v})
			}
		}
	}
	vendors := r.values(vendorsKey)
	for _, name := range slices.Sorted(maps.Keys(vendors)) {
		if name != "" {
			f.drivers = append(f.drivers, library{origin: `HKLM\` + vendorsKey, name: name, disabled: vendors[name] != "0"})
		}
	}
}

func vendorOf(deviceID string) vendor {
	switch match := pciVendorID.FindStringSubmatch(deviceID); {
	case strings.Contains(deviceID, "QCOM"):
		return qualcomm
	case match != nil:
		return pciVendors[match[1]]
	case strings.HasPrefix(deviceID, `PCI\CC_03`):
		return unnamed
	}
	return ""
}
