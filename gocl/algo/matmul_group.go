package algo

import "math"

const groupVector = 16 // bytes

// A groupTile is a layout for matmul_group.cl, and its speed.
type groupTile struct {
	rows, columns, depthBytes int
	items, itemRows           int
	// Nanoseconds for each step along the depth, in float32 on an H200: for a group that has a compute unit
	// to itself, and for each of many.
	alone, among float64
}

var (
	nvidiaTiles = []groupTile{
		{128, 128, 32, 128, 16, 110, 89.5},
		{64, 128, 64, 128, 8, 55, 47},
		{64, 64, 64, 64, 8, 56, 25},
		{32, 32, 64, 64, 4, 35, 9.7},
		{16, 128, 64, 128, 4, 40, 19},
		{128, 16, 64, 128, 4, 45, 23},
	}
	// portableTiles take under 16 KiB of local memory, and 32 sums for a work-item at most.
	portableTiles = []groupTile{
		{128, 64, 32, 256, 8, 70, 56},
		{32, 32, 64, 64, 4, 35, 9.7},
		{16, 128, 32, 128, 4, 60, 22},
		{128, 16, 32, 128, 4, 60, 26},
	}
)

// nanoseconds estimates the time for some tiles that are cut into parts along the depth.
func (g groupTile) nanoseconds(s shape, p product, count, parts int) float64 {
	const endSteps, sumStart, sumEach = 32, 20000, 0.004 // a tile's first and last steps, and adding up the parts
	each := float64(tiles(count*parts, s.units))
	time := float64(p.depth.n/parts+endSteps) * (each*g.among + (g.alone-g.among)/each)
	if parts > 1 {
		time += sumStart + sumEach*float64(parts*p.results())
	}
	return time
}

func (s shape) groupTiles() []groupTile {
	if s.nvidia {
		return nvidiaTiles
	}
	return portableTiles
}

// holds reports whether a work-item has the registers for its sums.
func (g groupTile) holds(typ *number) bool { return g.rows*g.columns*typ.size/g.items <= 512 }

// groupTiling takes the layout, and the parts of the depth, that it expects to be fastest.
func (s shape) groupTiling(p product) productTiling {
	var best groupTile
	bestParts, bestTime, size := 1, math.Inf(1), p.dst.typ.size
	for _, g := range s.groupTiles() {
		if !g.holds(p.dst.typ) {
			continue
		}
		count := p.matrices() * tiles(p.rows.n, g.rows) * tiles(p.columns.n, g.columns)
		for _, perUnit := range [...]int{0, 1, 2, 4, 8} {
			parts := max(1, min(perUnit*s.units/count, s.maxParts(p)))
			if time := g.nanoseconds(s, p, count, parts); time < bestTime {
				best, bestParts, bestTime = g, parts, time
			}
		}
	}
	depth := min(evenly(p.depth.n, bestParts, best.depthBytes/size), s.maxSteps())
	return productTiling{file: "matmul_group", size: productSize{1, best.rows, best.columns, depth},
		parts: min(bestParts, tiles(p.depth.n, depth)), items: best.items, perGroup: 1,
		defines: define("WIDTH", groupVector/size, "ITEMS", best.items, "ROWS", best.itemRows,
			"TILE_ROWS", best.rows, "TILE_COLUMNS", best.columns, "DEPTH", best.depthBytes/size,
			"A_ALONG_K", p.aAlongDepth(), "B_ALONG_K", p.bAlongDepth())}
}

// thinGroupTiling gives each element of the result a team of work-items, and several teams if the device has room.
func (s shape) thinGroupTiling(p product) productTiling {
	results, k, room := p.results(), p.depth.n, 8*s.units*s.group
	// A team that lies along b's memory must be large enough to read whole lines of it. One that lies across must
	// leave enough teams in the group to do so together.
	least, most := min(32, max(8, k/64)), s.group
	if !p.bAlongDepth() {
		least = 1
		for across := 1; across < min(16, p.columns.n); across *= 2 {
			most /= 2
		}
	}
	team := 1
	for team < most && 8*team < k && (2*team <= least || 2*team*results <= room) {
		team *= 2
	}
	gap := s.group / team
	if p.bAlongDepth() {
		gap = 1
	}
	parts := min(room/(team*results), k/(32*team), s.maxParts(p))
	if k <= 256*team || parts < 3 { // the sum of the parts would cost more than they save
		parts = 1
	}
	depth := min(evenly(k, parts, team), team*s.maxSteps())
	return productTiling{file: "matmul_thin", size: productSize{1, 1, 1, depth},
		parts: min(parts, tiles(k, depth)), items: s.group, perGroup: s.group / team,
		defines: define("WIDTH", groupVector/p.dst.typ.size), args: []any{uint32(team), uint32(gap)}}
}
