package algo

import (
	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/private"
)

// A shape is how the kernels are laid out for a kind of device.
type shape struct {
	name     string // of its own kernel files
	group    int    // work-items
	nvidia   bool   // inline PTX works, and a group may wait for one that started before it
	mapLanes int
	mapTile  int
	// A map whose arrays lie in different directions takes so much of each row, with so many work-items.
	crossedWidth, crossedTeam int
	sumTile                   int
	sumLanes                  int
	filterTile                int
	scanBytes                 int // of a work-item's run in a scan
	sortBytes                 int // of a work-item's keys and payloads in a pass

	units, localMemory int
	double             bool
	simulated          bool // Oclgrind, which widens a vector of bools to 255 rather than 1
}

var (
	// serialShape has one work-item in a group, which walks its tile with the CPU's own vectors.
	serialShape = shape{name: "serial", group: 1, mapLanes: 16, mapTile: 16384, crossedWidth: 32, crossedTeam: 1,
		sumLanes: 32, sumTile: 16384,
		filterTile: 16384}
	// groupShape is portable OpenCL C 1.2 for GPUs, within the 32 KiB of local memory that all have.
	groupShape = shape{name: "group", group: 256, mapLanes: 4, mapTile: 1024, crossedWidth: 32, crossedTeam: 8,
		sumLanes:   8,
		filterTile: 4096, scanBytes: 64, sortBytes: 48}
)

func shapeFor(info *gocl.DeviceInfo, quirks private.Quirks) shape {
	return preferredShape(info, quirks).fittedTo(info, quirks)
}

func preferredShape(info *gocl.DeviceInfo, quirks private.Quirks) shape {
	s := groupShape
	switch {
	case info.MaxGroupSize < s.group || info.LocalMemory < 32<<10:
		return serialShape
	case quirks.LimitsLoopsAndLocalMemory: // even if it is a CPU
		s.scanBytes, s.sortBytes = 32, 16
	case info.Type == gocl.CPU:
		return serialShape
	case info.LocalMemory >= 48<<10 && quirks.RunsPTX:
		s.nvidia, s.scanBytes, s.sortBytes = true, 128, 144
	}
	return s
}

func (s shape) fittedTo(info *gocl.DeviceInfo, quirks private.Quirks) shape {
	s.units, s.localMemory, s.double = max(1, info.ComputeUnits), int(info.LocalMemory), info.Double
	s.simulated = quirks.WidensTrueTo255
	return s
}

func (s shape) serial() bool { return s.group == 1 }

// itemsIn gives how many elements of a size a work-item takes, given its bytes. Each needs a register.
func itemsIn(bytes, size int) int { return bytes / max(size, 4) }
