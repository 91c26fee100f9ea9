package algo

import (
	"github.com/gocl/gocl/gocl"
)

const (
	digits            = 256
	sortCounters      = 2 * 8 * digits // a place and a mask for each warp and digit
	minSerialSortTile = 32768
	maxSerialSortTile = 1 << 30
)

// sort plans a pass for each byte of the keys, from the lowest. columns is the keys, then any values.
func (j *job) argSortRows(width int, indices, keys operand) { j.refuse("not yet") }

func (j *job) sortRows(width int, columns ...operand) {
	n := columns[0].n
	if n < 2 {
		return
	}
	var from, to [2]operand
	from[1].arg, to[1].arg = gocl.Null, gocl.Null
	for c, column := range columns {
		from[c], to[c] = column, j.scratch(column.typ, n)
		if column.host {
			from[c] = j.snapshot(column)
		}
	}
	p, tile := j.shape.sortProgram(columns)
	groups := tiles(n, tile)
	counts := j.scratch(numberOf[uint32](), digits*groups)
	starts := counts
	if placeType(n) != counts.typ {
		starts = j.scratch(placeType(n), counts.n)
	}
	varying := j.varyingBits(from[0])
	for shift := 0; shift < 8*columns[0].typ.size; shift += 8 {
		if varying>>shift%digits == 0 {
			continue
		}
		j.launch(p, "count", groups, n, tile, digits, gocl.Local[uint32](digits), counts.arg, groups, 1, groups,
			from[0].arg, shift)
		j.scan(starts, counts, Plus, exclusive)
		args := []any{n, tile, shift, starts.arg, to[0].arg, from[0].arg, to[1].arg, from[1].arg}
		if !j.shape.serial() && !j.shape.nvidia {
			args = append(args, gocl.Local[uint32](sortCounters))
		}
		j.launch(p, "scatter", groups, args...)
		from, to = to, from
	}
	for c, column := range columns {
		if column.host || from[c].arg != column.arg {
			j.copy(column, from[c])
		}
	}
}

func (s shape) sortProgram(columns []operand) (p program, tile int) {
	key, payload := columns[0].typ, columns[len(columns)-1].typ
	size := 0
	for _, column := range columns {
		size += column.typ.size
	}
	items := itemsIn(s.sortBytes, size)
	tile = items * s.group
	if s.serial() {
		tile = min(max(tiles(columns[0].n, 4*s.units), minSerialSortTile), maxSerialSortTile)
	}
	return program{files: "sort_key count sort_" + s.name, typ: numberOf[uint32](), op: Plus,
		defines: define("KEY", key.bits, "KEY_SIGNED", key.signed, "KEY_FLOATING", key.floating,
			"PAYLOAD", payload.bits, "PAIRED", len(columns) > 1, "ITEMS", items, "PLACE", placeType(columns[0].n).name,
			"IN_LOCAL", true)}, tile
}

// varyingBits gives the bits in which keys may differ. It looks only at 64-bit integers, which seldom use all
// their bytes, so that one more read saves several passes.
func (j *job) varyingBits(keys operand) uint64 {
	if keys.typ.size < 8 || keys.typ.floating || !j.blocking {
		return ^uint64(0)
	}
	e, result := elements(keys.bits()), j.scratchOf(numberOf[uint64](), nil)
	e.text, e.vars = "x ^ first", append(e.vars, variable{name: "first", operand: keys.bits().viewed(layout{})})
	j.reduceAll(result, reduction{op: Op{"a | b", "0"}}, e)
	return fetch[uint64](j, result)
}
