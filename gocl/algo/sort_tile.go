package algo

import (
	"math/bits"

	"github.com/gocl/gocl/gocl"
)

const (
	// sharedTile bounds a tile of several rows.
	sharedTile = 3072
	// networkSlack is what the network needs beyond a tile: the rest of a block, and a vector of padding.
	networkSlack = 128 + 16
)

// stageSize gives the bytes of local memory through which an element moves.
func (s sorting) stageSize() int { return max(4, s.src.keys.typ.size, elementSize(s.src.payloads)) }

// rankType is what a CPU's network sorts.
func (s sorting) rankType() *number {
	if s.src.keys.typ.size == 8 {
		return numberOf[uint64]()
	}
	return numberOf[uint32]()
}

// networkCapacity gives the power of two of elements that fits in a CPU's local memory.
func (sh shape) networkCapacity(s sorting) int {
	size := s.stageSize()
	if s.paired() {
		size += s.rankType().size
	}
	return floorPower(max(1, sh.localMemory/size-3*networkSlack))
}

// tileCapacity gives the longest row that one group sorts.
func (sh shape) tileCapacity(s sorting) int {
	if !sh.serial() {
		return sh.sortBytes / (s.stageSize() + 2) * sh.group
	}
	// A network's work for each key grows with the row, and the radix sort's with the key.
	limit := 128 << (2 * min(s.src.keys.typ.size, 4))
	if s.paired() || sh.suitsSamples(s) {
		limit /= 4
	}
	return min(limit, sh.networkCapacity(s))
}

// sortShortRows plans one kernel, in which each group sorts some whole rows in local memory.
func (j *job) sortShortRows(s sorting) {
	n, width, room := s.src.keys.n, s.width, min(sharedTile, j.shape.tileCapacity(s))
	if j.shape.serial() {
		pitch := ceilPower(width)
		rows := max(1, room/pitch)
		slots, origins := (rows-1)*pitch+width, 0
		if s.width = n; s.paired() {
			origins = slots
		}
		p := s.program("sort_network sort_tile_serial", "RANK", s.rankType().name, "PAIRED", s.paired())
		j.launch(p, "sort_tile", tiles(n, rows*width),
			s.args(rows*width, width, s.networkMemory(slots, s.stageSize()), s.networkMemory(origins, 4))...)
		return
	}
	tile := width * max(1, min(room/width, s.rows()/j.shape.units))
	padded := roundUp(tile, j.shape.group)
	p := s.program("sort_place sort_tile_group", "ITEMS", j.shape.sortBytes/(s.rankType().size+2))
	j.launch(p, "sort_tile", tiles(n, tile), s.args(tile, n, gocl.Local[uint64](padded*s.stageSize()/8),
		gocl.Local[uint16](padded), j.shape.sortCounters())...)
}

// networkMemory gives local memory for a network of so many slots, in the vectors of its ranks.
func (s sorting) networkMemory(slots, size int) gocl.Arg {
	if s.rankType().size == 8 {
		return gocl.Local[[16]uint64](tiles(slots+networkSlack, 16))
	}
	return gocl.Local[[16]uint32](tiles(slots+networkSlack, 16) * size / 4)
}

func floorPower(n int) int { return 1 << (bits.Len(uint(n)) - 1) }
func ceilPower(n int) int  { return 1 << bits.Len(uint(n-1)) }
