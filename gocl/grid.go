package gocl

import (
	"fmt"
	"strings"

	"github.com/gocl/gocl/cshim"
)

// Grid is the work-items of a launch. Exactly those run, so a kernel needs no bounds check,
// unless the grid is from [Grid.RoundUp].
type Grid struct {
	shape cshim.Grid
	fault string
}

// Over gives a grid of one to three dimensions. gocl chooses its work-groups, unless [Grid.Group] does.
func Over(dims ...int) Grid {
	g := Grid{shape: cshim.Grid{Dims: uint32(len(dims))}}
	if len(dims) < 1 || len(dims) > 3 {
		g.fault = "Over takes 1 to 3 dimensions"
	}
	g.shape.Size = triple(dims)
	return g
}

// Task gives a grid of one work-item.
func Task() Grid { return Over(1).Group(1) }

// SPMD gives one work-item for each processing element: a group of the kernel's preferred size on each
// compute unit.
func SPMD() Grid { return Grid{shape: cshim.Grid{SPMD: cshim.GridSPMD}} }

func triple(dims []int) (t [3]int64) {
	for i, size := range dims[:min(len(dims), 3)] {
		t[i] = int64(size)
	}
	return t
}

// Group sets the size of a work-group, which must divide the grid in each dimension. It need not with
// [Grid.RoundUp], or if the device has [DeviceInfo.PartialGroups] and the program is built with -cl-std=CL2.0 or newer.
func (g Grid) Group(dims ...int) Grid {
	g.shape.Group = triple(dims)
	if g.fault == "" && (len(dims) != int(g.shape.Dims) || g.shape.Group == [3]int64{}) {
		g.fault = "Group takes a positive size for each dimension given to Over"
	}
	return g
}

// Offset sets the first global id in each dimension.
func (g Grid) Offset(dims ...int) Grid {
	g.shape.Offset = triple(dims)
	if g.fault == "" && len(dims) != int(g.shape.Dims) {
		g.fault = "Offset takes a number for each dimension given to Over"
	}
	return g
}

// RoundUp grows the grid to whole groups, for a kernel that checks its bounds. The group is that of [Grid.Group], else
// the one that the kernel requires, else one that gocl chooses. get_global_size gives the grown size.
func (g Grid) RoundUp() Grid {
	if g.shape.Dims > 0 {
		g.shape.SPMD = cshim.GridRoundUp
	}
	return g
}

// String gives the Go expression for the grid, such as "Over(640, 480).Group(32, 8)".
func (g Grid) String() string {
	if g.shape.SPMD == cshim.GridSPMD {
		return "SPMD()"
	}
	call := func(name string, t [3]int64) string {
		return name + "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(t[:min(g.shape.Dims, 3)]), "[]"), " ", ", ") + ")"
	}
	text := call("Over", g.shape.Size)
	if g.shape.Group != [3]int64{} {
		text += call(".Group", g.shape.Group)
	}
	if g.shape.Offset != [3]int64{} {
		text += call(".Offset", g.shape.Offset)
	}
	if g.shape.SPMD == cshim.GridRoundUp {
		text += ".RoundUp()"
	}
	return text
}
