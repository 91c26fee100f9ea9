package algo

import (
	"slices"

	"github.com/gocl/gocl/gocl"
)

// A shape is how the kernels are laid out for a kind of device.
type shape struct {
	name       string // of its own kernel files
	group      int    // work-items
	nvidia     bool   // inline PTX works, and a group may wait for one that started before it
	mapLanes   int
	mapTile    int
	sumTile    int
	sumLanes   int
	filterTile int
	scanBytes  int // of a work-item's run in a scan
	sortBytes  int // of a work-item's keys and payloads in a pass

	units, localMemory int
	double             bool
	simulated          bool // Oclgrind, which widens a vector of bools to 255 rather than 1
}

var (
	// serialShape has one work-item in a group, which walks its tile with the CPU's own vectors.
	serialShape = shape{name: "serial", group: 1, mapLanes: 16, mapTile: 16384, sumLanes: 32, sumTile: 16384,
		filterTile: 16384}
	// groupShape is portable OpenCL C 1.2 for GPUs, within the 32 KiB of local memory that all have.
	groupShape = shape{name: "group", group: 256, mapLanes: 4, mapTile: 1024, sumLanes: 8, sumTile: 32768,
		filterTile: 4096, scanBytes: 64, sortBytes: 48}
)

// shapeOf is a variable so that tests can run each portable shape on any device.
var shapeOf = func(dev *gocl.Device) shape {
	info := dev.Info()
	return preferredShape(&info).fittedTo(&info)
}

func preferredShape(info *gocl.DeviceInfo) shape {
	s := groupShape
	switch {
	case info.MaxGroupSize < s.group || info.LocalMemory < 32<<10:
		return serialShape
	case info.PlatformName == "rusticl":
		// Mesa counts a kernel's local arrays twice. Its CPU device runs as a GPU does, and cuts long loops short.
		s.scanBytes, s.sortBytes = 32, 16
	case info.Type == gocl.CPU:
		return serialShape
	case info.LocalMemory >= 48<<10 && slices.Contains(info.Extensions, "cl_nv_pragma_unroll"):
		s.nvidia, s.scanBytes, s.sortBytes = true, 128, 144
	}
	return s
}

func (s shape) fittedTo(info *gocl.DeviceInfo) shape {
	s.units, s.localMemory, s.double = max(1, info.ComputeUnits), int(info.LocalMemory), info.Double
	s.simulated = info.PlatformName == "Oclgrind"
	return s
}

func (s shape) serial() bool { return s.group == 1 }

// itemsIn gives how many elements of a size a work-item takes, given its bytes. Each needs a register.
func itemsIn(bytes, size int) int { return bytes / max(size, 4) }
