package algo

import "github.com/gocl/gocl/gocl"

const (
	digits            = 256
	minSerialSortTile = 32768
	maxSerialSortTile = 1 << 30
	maxChainedLength  = 1<<30 - 1 // a slot of sort_chain.cl has 30 bits for a place
	// With few tiles, a pass takes as long as one of them.
	maxItemsOfFewTiles = 18
)

// sortCounters gives the local memory of sort_place.cl: a place, and off NVIDIA a mask, for each warp and digit.
func (sh shape) sortCounters() gocl.Arg {
	if sh.nvidia {
		return gocl.Local[uint32](sh.group / 32 * digits)
	}
	return gocl.Local[uint32](2 * sh.group / 32 * digits)
}

// radixSort plans a pass for each byte of the keys, from the lowest, between dst and a copy.
func (j *job) radixSort(s sorting) {
	from := pair{j.resident(s.src.keys), j.resident(s.src.payloads)}
	n, shifts := from.keys.n, j.varyingBytes(from.keys)
	var sides [2]pair // of the last pass, and of the one before
	sides[0].keys, sides[1].keys = j.radixSides(s.dst.keys, from.keys, s.src.keys.typ, n, len(shifts))
	if s.paired() {
		sides[0].payloads, sides[1].payloads = j.radixSides(s.dst.payloads, from.payloads, s.dst.payloads.typ, n, len(shifts))
	}
	plan := j.radixPasses(sorting{s.width, sides[0], from})
	for pass, shift := range shifts {
		to := sides[(len(shifts)-1-pass)%2]
		plan(sorting{s.width, to, from}, pass, shift)
		from = to
	}
	if s.dst.keys.typ != nil && (s.dst.keys.host || from.keys.arg != s.dst.keys.arg) {
		j.copy(s.dst.keys, from.keys)
	}
	if s.paired() && (s.dst.payloads.host || from.payloads.arg != s.dst.payloads.arg) {
		j.copy(s.dst.payloads, from.payloads)
	}
}

// radixSides gives what the last pass writes, and what the one before it writes. The first must not write src.
func (j *job) radixSides(dst, src operand, typ *number, n, passes int) (last, other operand) {
	last = dst
	if dst.host && !src.host && src.typ != nil {
		last = src // the slice's copy
	} else if dst.host || dst.typ == nil {
		last = j.scratch(typ, n)
	}
	inPlace := src.typ != nil && last.overlaps(src)
	if passes > 1 || inPlace {
		other = j.scratch(typ, n)
	}
	if inPlace && passes%2 == 1 {
		return other, last
	}
	return last, other
}

// radixPasses plans what the passes share, and returns a function that plans one.
func (j *job) radixPasses(s sorting) func(s sorting, pass, shift int) {
	n, key, rows := s.src.keys.n, s.src.keys.typ, s.rows()
	items, tile := j.shape.radixTile(s)
	groups, chained := rows*tiles(s.width, tile), j.shape.nvidia && n <= maxChainedLength
	files := "sort_count sort_serial"
	if chained {
		files = "sort_count sort_place sort_chain sort_group"
	} else if !j.shape.serial() {
		files = "sort_count sort_place sort_group"
	}
	p := s.program(files, "ITEMS", items, "PLACE", placeType(n).name, "PAIRED", s.paired(), "CHAINED", chained)

	var counts, table operand
	if chained {
		table = j.zeros(numberOf[uint32](), (rows*key.size+groups)*digits+1)
		stretch := min(max(tiles(n, 8*j.shape.units), 16*j.shape.group), maxGroupTile)
		j.launch(p, "count_digits", rows*tiles(s.width, stretch), s.src.keys.arg, s.width, stretch, 0, table.arg)
	} else {
		counts = j.scratch(numberOf[uint32](), digits*groups)
		if table = counts; placeType(n) != counts.typ {
			table = j.scratch(placeType(n), counts.n)
		}
	}
	return func(s sorting, pass, shift int) {
		if !chained {
			j.launch(p, "count_digits", groups, s.src.keys.arg, s.width, tile, shift, counts.arg)
			j.scan(table, counts, Plus, exclusive)
		}
		args := s.args(tile, shift, table.arg)
		if j.shape.nvidia {
			args = append(args, pass)
		} else if !j.shape.serial() {
			args = append(args, j.shape.sortCounters())
		}
		j.launch(p, "scatter", groups, args...)
	}
}

// radixTile gives the keys that a work-item holds, and that a group takes.
func (sh shape) radixTile(s sorting) (items, tile int) {
	if sh.serial() {
		most := min(max(tiles(s.src.keys.n, 4*sh.units), minSerialSortTile), maxSerialSortTile)
		return 0, tiles(s.width, tiles(s.width, most))
	}
	items = itemsIn(sh.sortBytes, s.src.keys.typ.size+elementSize(s.dst.payloads))
	if s.src.keys.n < 2*sh.units*items*sh.group {
		items = min(items, maxItemsOfFewTiles)
	}
	return items, items * sh.group
}

// varyingBytes gives the shifts of the bytes in which keys may differ, and at least one. It looks only at 64-bit
// integers, which seldom use all their bytes, so that one more read saves several passes.
func (j *job) varyingBytes(keys operand) (shifts []int) {
	varying := ^uint64(0)
	if keys.typ.size == 8 && !keys.typ.floating && j.blocking {
		e, result := elements(keys.bits()), j.scratchOf(numberOf[uint64](), nil)
		e.text, e.vars = "x ^ first", append(e.vars, variable{name: "first", operand: keys.bits().viewed(layout{})})
		j.reduceAll(result, reduction{op: Op{"a | b", "0"}}, e)
		varying = max(1, fetch[uint64](j, result))
	}
	for shift := 0; shift < 8*keys.typ.size; shift += 8 {
		if varying>>shift%digits != 0 {
			shifts = append(shifts, shift)
		}
	}
	return shifts
}
