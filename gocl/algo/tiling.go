package algo

import "math/bits"

// A tiling is how a kernel's groups share out a space: see tile.cl.
type tiling struct {
	rows, width int  // of a tile
	team        int  // work-items that share a row
	byColumns   bool // neighbouring work-items, or a CPU's lanes, take neighbouring rows
}

func (t tiling) defines(stored *number) string {
	return define("TEAM", t.team, "BY_COLUMNS", t.byColumns, "STORED", stored.name, "STORES_HALF", stored == half)
}

const largePass = 1 << 20

// launchTiles plans a kernel that begins with TILE_PARAMS. Large ones that follow each other go forwards and backwards
// by turns, so that each starts on what the last has left in the cache.
func (j *job) launchTiles(p program, name string, s space, t tiling, args ...any) {
	rows, width := s.rows().size(), s.last().length
	all := append(make([]any, 0, 5+len(args)+len(p.args())), rows, width, t.rows, t.width, j.pool.passes%2)
	j.launch(p, name, tiles(rows, t.rows)*tiles(width, t.width), append(all, args...)...)
	if rows*width >= largePass {
		j.pool.passes++
	}
}

// teamFor gives how many of a group's work-items share a row. There are few sizes, since each is another kernel.
func (s shape) teamFor(loops space, perItem int) int {
	switch width := loops.last().length; {
	case s.serial() || len(loops) == 1 || width >= s.group*perItem:
		return s.group
	case width >= 32*perItem:
		return 32
	case width >= 8:
		return 8
	}
	return 2
}

// mapTiling gives square tiles if isCrossed: the arrays do not all lie along the rows.
func (s shape) mapTiling(loops space, isCrossed bool) tiling {
	tile := s.mapTile
	if !s.serial() && !isCrossed && len(loops) > 1 && loops.size() >= largePass { // finding a row takes time
		tile *= 2
	}
	t := tiling{team: s.teamFor(loops, s.mapLanes), width: min(max(loops.last().length, 1), tile)}
	if isCrossed {
		t.team, t.width = min(t.team, s.crossedTeam), min(t.width, s.crossedWidth)
	}
	teams := s.group / t.team
	t.rows = max(tile/t.width/teams, 1) * teams
	return t
}

const (
	columnSpan     = 1024 // neighbouring rows that a CPU combines at once
	columnTileSize = 256
	perReducer     = 128  // elements that a work-item of a GPU combines
	manyRows       = 4096 // with a team of 32 for each, they fill a GPU
)

// reductionTiling is for combining each row into one value for each tile.
func (s shape) reductionTiling(loops space) tiling {
	rows, width := loops.rows().size(), max(loops.last().length, 1)
	// Where the rows lie side by side in memory, they are the columns of what the caller sees.
	areColumns := len(loops) > 1 && loops.rows().last().weight() < loops.last().weight()
	switch {
	case s.serial() && areColumns && loops.rows().last().length >= 8:
		width = min(width, columnTileSize)
		return tiling{team: 1, width: width, rows: max(columnSpan, s.sumTile/width), byColumns: true}
	case s.serial() && areColumns: // too few for a vector, so a tile has them all, and stays in the cache
		return tiling{team: 1, width: s.sumTile / 4, rows: max(s.sumTile/width, loops.rows().last().length, 1)}
	case s.serial():
		return tiling{team: 1, width: s.sumTile, rows: max(s.sumTile/width, 1)}
	}
	team, each := s.teamFor(loops, s.sumLanes), perReducer
	switch {
	case !areColumns && rows >= manyRows:
		team, each = min(team, 32), 2*perReducer
	case areColumns && width <= 32:
		team = 1
	case areColumns && rows >= manyRows && width > 512: // long tiles, which mostly spare a second pass
		team, each = 32, 2*perReducer
	case areColumns: // 4 to 32 rows side by side
		team, each = s.group>>min(max(bits.Len(uint(rows-1)), 2), 5), perReducer/2
	}
	return tiling{team: team, rows: s.group / team, width: team * each, byColumns: areColumns}
}
