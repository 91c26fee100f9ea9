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

	maxNetworkTile = 1 << 17
	minMergeTile   = 1 << 13
	maxMergeParts  = 256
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
	return min(maxNetworkTile, floorPower(max(1, sh.localMemory/size-2*networkSlack)))
}

// tileCapacity gives the longest row that one group sorts.
func (sh shape) tileCapacity(s sorting) int {
	if !sh.serial() {
		return sh.sortBytes / (s.stageSize() + 2) * sh.group
	}
	// A network's work for each key grows with the row, and the radix sort's with the key.
	limit := 128 << (2 * min(s.src.keys.typ.size, 4))
	if s.paired() {
		limit /= 4
	} else if s.rows() < sh.units {
		limit = min(limit, 2*minMergeTile)
	}
	return min(limit, sh.networkCapacity(s))
}

// sortShortRows plans one kernel, in which each group sorts some whole rows in local memory.
func (j *job) sortShortRows(s sorting) {
	n, width, room := s.src.keys.n, s.width, min(sharedTile, j.shape.tileCapacity(s))
	if j.shape.serial() {
		pitch := ceilPower(width)
		rows := max(1, room/pitch)
		s.width = n
		j.network(s, rows*width, width, (rows-1)*pitch+width, gocl.Null)
		return
	}
	tile := width * max(1, min(room/width, s.rows()/j.shape.units))
	padded := roundUp(tile, j.shape.group)
	p := s.program("sort_place sort_tile_group", "ITEMS", j.shape.sortBytes/(s.rankType().size+2))
	j.launch(p, "sort_tile", tiles(n, tile), s.args(tile, n, gocl.Local[uint64](padded*s.stageSize()/8),
		gocl.Local[uint16](padded), j.shape.sortCounters())...)
}

// network plans the CPU's kernel over tiles that take up to `slots` places in its network.
func (j *job) network(s sorting, tile, run, slots int, cuts any) {
	vectors, size, local := tiles(slots+networkSlack, 16), s.rankType().size, gocl.Local[[16]uint32]
	if size == 8 {
		local = gocl.Local[[16]uint64]
	}
	origins := local(1)
	if s.paired() {
		origins = local(vectors)
	}
	j.launch(s.networkProgram(), "sort_tile", s.rows()*tiles(s.width, tile),
		s.args(tile, run, local(vectors*s.stageSize()/size), origins, cuts)...)
}

func (s sorting) networkProgram() program {
	return s.program("sort_network sort_tile_serial sort_cuts", "RANK", s.rankType().name, "PAIRED", s.paired(),
		"MAX_PARTS", maxMergeParts)
}

// mergeTile gives the tile for mergeSort, or 0 where the radix sort is faster.
func (sh shape) mergeTile(s sorting) int {
	if !sh.serial() || s.paired() || s.src.keys.typ.size < 4 {
		return 0
	}
	// The search for cuts grows with the square of the number of tiles.
	tile := minMergeTile
	for tile < sh.networkCapacity(s) && tiles(s.width, tile) > tile/1024 {
		tile *= 2
	}
	if tile > sh.networkCapacity(s) || tiles(s.width, tile) > min(maxMergeParts, tile/256) {
		return 0
	}
	return tile
}

// mergeSort sorts each tile, finds which piece of each belongs in each tile of the result, and sorts those
// pieces together. The keys cross the memory bus twice.
func (j *job) mergeSort(s sorting, tile int) {
	parts := tiles(s.width, tile)
	runs := pair{keys: j.scratch(s.src.keys.typ, s.src.keys.n)}
	cuts := j.scratch(numberOf[uint32](), s.rows()*parts*parts)
	j.network(sorting{s.width, runs, s.src}, tile, tile, tile, gocl.Null)
	j.launch(s.networkProgram(), "find_cuts", s.rows()*parts, runs.keys.arg, s.width, tile, cuts.out)
	j.network(sorting{s.width, s.dst, runs}, tile, tile, tile, cuts.arg)
}

func floorPower(n int) int { return 1 << (bits.Len(uint(n)) - 1) }
func ceilPower(n int) int  { return 1 << bits.Len(uint(n-1)) }
