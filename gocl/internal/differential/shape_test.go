package differential

import "github.com/gocl/gocl/gocl"

// Slices of more bytes than this may be used where they lie.
const largestCopied = 16 << 10

// A shape is a grid.
type shape struct {
	size, offset [2]int
	group        int // along x; 0 leaves it to gocl
	flat         bool
}

// generateShapes gives a kernel only a few, since PoCL compiles it again for each size of group.
func generateShapes(r random, flat bool, elementSize int) []shape {
	edge := largestCopied / elementSize
	var sizes [][2]int
	if flat {
		lengths := []int{edge - 1, edge + 1, 2*edge + 3, pick(r, 1, 1, 3, 13), pick(r, 257, 1021, 4099, 20011)}
		if r.chance(30) {
			lengths = append(lengths, pick(r, 2, 61, 64, 100, edge, 2*edge))
		}
		if r.chance(15) {
			lengths = append(lengths, pick(r, 65535, 65536, 65537, 70001, 131101))
		}
		for _, n := range lengths {
			sizes = append(sizes, [2]int{n, 1})
		}
	} else {
		sizes = [][2]int{pick(r, [2]int{1, 1}, [2]int{5, 3}), pick(r, [2]int{67, 63}, [2]int{64, 64}, [2]int{131, 37}, [2]int{277, 241})}
	}
	var shapes []shape
	for _, size := range sizes {
		shapes = append(shapes, shape{size: size, flat: flat})
	}
	if r.chance(30) {
		s := pick(r, shapes...)
		if s.offset[0] = pick(r, 1, 7, 64); !flat {
			s.offset[1] = r.IntN(3)
		}
		shapes = append(shapes, s)
	}
	if r.chance(10) {
		s := pick(r, shapes...)
		s.group, s.size[0] = 4, (s.size[0]+3)&^3
		shapes = append(shapes, s)
	}
	return shapes
}

func (s shape) width() int  { return s.offset[0] + s.size[0] }
func (s shape) height() int { return s.offset[1] + s.size[1] }

// reach is how many elements there are up to the last work-item's.
func (s shape) reach() int { return s.width() * s.height() }

func (s shape) hasOffset() bool { return s.offset != [2]int{} }

func (s shape) grid() gocl.Grid {
	dims := 2
	if s.flat {
		dims = 1
	}
	grid := gocl.Over(s.size[:dims]...)
	if s.hasOffset() {
		grid = grid.Offset(s.offset[:dims]...)
	}
	if s.group != 0 {
		grid = grid.Group([]int{s.group, 1}[:dims]...)
	}
	return grid
}
