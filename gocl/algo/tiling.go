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
	t := tiling{team: s.teamFor(loops, s.mapLanes), width: min(max(loops.last().length, 1), s.mapTile)}
	if isCrossed {
		t.team, t.width = min(t.team, s.crossedTeam), min(t.width, s.crossedWidth)
	}
	teams := s.group / t.team
	t.rows = max(s.mapTile/t.width/teams, 1) * teams
	return t
}

const (
	perReducer     = 128  // the most elements that a work-item of a GPU combines
	columnSpan     = 1024 // neighbouring rows that a CPU combines at once
	columnTileSize = 256
	wholeColumns   = 4096
	wholeTeam      = 32
)

// reductionTiling is for combining each row into one value for each tile.
func (s shape) reductionTiling(loops space) tiling {
	width := max(loops.last().length, 1)
	// Where the rows lie side by side in memory, they are the columns of what the caller sees.
	areColumns := len(loops) > 1 && loops.rows().last().weight() < loops.last().weight()
	switch {
	case s.serial() && areColumns && loops.rows().last().length >= 8:
		t := tiling{team: 1, width: min(width, columnTileSize), byColumns: true}
		t.rows = max(columnSpan, s.sumTile/t.width)
		return t
	case s.serial() && areColumns:
		return tiling{team: 1, width: s.sumTile / 4, rows: max(s.sumTile/width, loops.rows().last().length, 1)}
	case s.serial():
		return tiling{team: 1, width: s.sumTile, rows: max(s.sumTile/width, 1)}
	case areColumns:
		t := tiling{team: 1, byColumns: true}
		if width > 32 {
			t.team = s.group >> min(max(bits.Len(uint(loops.rows().size()-1)), 2), 5)
		}
		t.rows, t.width = s.group/t.team, t.team*perReducer/2
		if wide := loops.rows().size(); wide >= wholeColumns && width > t.width { // no second pass
			t.team = wholeTeam
			t.rows, t.width = s.group/t.team, t.team*2*perReducer
		}
		return t
	}
	team := s.teamFor(loops, s.sumLanes)
	return tiling{team: team, rows: s.group / team, width: team * perReducer}
}
