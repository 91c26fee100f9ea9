package feature

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gocl/gocl/gocl"
)

// Device is what a device offers to a source.
type Device struct {
	Name     string
	Versions []string // of OpenCL C, in ascending order, such as "1.2"
	Names    []string // of its extensions and its features
}

var versionPattern = regexp.MustCompile(`OpenCL C (\d\.\d)`)

// Describe asks a device.
func Describe(dev *gocl.Device) Device {
	// Only OpenCL 3.0 answers these queries.
	query := func(name string) string {
		answer, _ := dev.Query(name)
		text, _ := answer.(string)
		return text
	}
	return describe(dev.Info(), query("CL_DEVICE_OPENCL_C_ALL_VERSIONS"), query("CL_DEVICE_OPENCL_C_FEATURES"))
}

func describe(info gocl.DeviceInfo, allVersions, allFeatures string) Device {
	d := Device{Name: info.Name, Versions: []string{"1.1", "1.2"}, Names: slices.Clone(info.Extensions)}
	for _, match := range versionPattern.FindAllStringSubmatch(info.CVersion+allVersions, -1) {
		d.Versions = append(d.Versions, match[1])
	}
	slices.Sort(d.Versions)
	d.Versions = slices.Compact(d.Versions)
	for entry := range strings.SplitSeq(allFeatures, ";") {
		name, _, _ := strings.Cut(entry, " ")
		d.Names = append(d.Names, name)
	}
	for _, f := range features {
		if f.inVersion2 && slices.Contains(d.Versions, "2.0") {
			d.Names = append(d.Names, f.name)
		}
	}
	if info.Images {
		d.Names = append(d.Names, images)
	}
	if slices.Contains(d.Names, "__opencl_c_subgroups") || slices.Contains(d.Names, "cl_intel_subgroups") {
		d.Names = append(d.Names, subGroups)
	}
	return d
}

// modern gives the most portable version that has what OpenCL C 2.0 added, if the device has one.
func (d Device) modern() string {
	for _, version := range []string{"3.0", "2.0"} {
		if slices.Contains(d.Versions, version) {
			return version
		}
	}
	return ""
}

func (d Device) has(name string) bool {
	return slices.Contains(d.Names, name) || name == version2 && d.modern() != ""
}
