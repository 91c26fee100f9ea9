package algo

import (
	"context"

	"github.com/gocl/gocl/gocl"
)

// Sort sorts keys in ascending order, as slices.Sort does: NaNs come first. It is a stable radix sort, which needs
// scratch memory for a second copy of the keys.
func Sort[K Number](ctx context.Context, keys Array[K]) error {
	return perform(ctx, "Sort", func(j *job) {
		k := j.operand("keys", keys)
		if j.start() {
			j.sort(k)
		}
	})
}

// SortByKey is [Sort], and moves each element of values with its key. Equal keys stay in their order; as for
// cmp.Compare, all NaNs are equal, and so are -0 and +0.
func SortByKey[K, V Number](ctx context.Context, keys Array[K], values Array[V]) error {
	return perform(ctx, "SortByKey", func(j *job) {
		k, v := j.operand("keys", keys), j.operand("values", values)
		j.wantLength("values", v, k.n)
		if j.err == nil && k.overlaps(v) {
			j.refuse("keys and values overlap")
		}
		if j.start() {
			j.sort(j.deferred(k), v)
		}
	})
}

const (
	digits            = 256
	sortCounters      = 2 * 8 * digits // a place and a mask for each warp and digit
	minSerialSortTile = 32768
	maxSerialSortTile = 1 << 30
)

// sort plans a pass for each byte of the keys, from the lowest. columns is the keys, then any values.
func (j *job) sort(columns ...operand) {
	n := columns[0].n
	if n < 2 {
		j.run()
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

const differenceFromFirst = `#define VARS , global const void* keys
#define VALUE(i) (((global const ulong*)keys)[i] ^ *(global const ulong*)keys)
`

// varyingBits gives the bits in which keys may differ. It looks only at 64-bit integers, which seldom use all
// their bytes, so that one more read saves several passes.
func (j *job) varyingBits(keys operand) uint64 {
	if keys.typ.size < 8 || keys.typ.floating {
		return ^uint64(0)
	}
	return reduce[uint64](j, Op{"a | b", "0"}, value{source: differenceFromFirst, args: []any{keys.arg}}, keys.n)
}
