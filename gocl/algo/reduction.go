package algo

import (
	"slices"

	"github.com/gocl/gocl/gocl"
)

// A reduction combines the values of each row.
type reduction struct {
	op      Op
	indexed bool    // it gives the position of the value that Least or Greatest would
	typ     *number // to combine in; by default that of the result, or if indexed that of the array
}

var indexOfLeast, indexOfGreatest = reduction{op: Least, indexed: true}, reduction{op: Greatest, indexed: true}

// reduceAll plans combining all of e into dst, which has no axes. With several loops, the longest goes first.
func (j *job) reduceAll(dst operand, r reduction, e expression) {
	if r.indexed {
		j.flatten(e)
	}
	s := spaceOf(e, layout{}).sortedBy(axis.weight).merged().withRow(len(e.vars))
	j.write(dst, !e.reads(dst), func(out operand) {
		check := e.check
		if len(s) > 1 {
			longest := slices.MaxFunc(s, func(a, b axis) int { return a.length - b.length }).length
			s = s.moved(slices.IndexFunc(s, func(a axis) bool { return a.length == longest }), len(s)-1)
			totals := j.scratch(out.typ.computed(), s.rows().size())
			j.reduceRows(totals, r, e, s.withTarget(1, 0))
			e = elements(totals)
			s = spaceOf(e, layout{})
		}
		j.reduceRows(out, r, e, s)
		j.checkIndices(check)
	})
}

// reduceAxis plans combining e along an axis into dst, whose length there is 1.
func (j *job) reduceAxis(dst operand, r reduction, e expression, a int) {
	j.write(dst, !e.reads(dst), func(out operand) {
		s := spaceOf(e, out.layout).moved(a, len(e.dims)-1)
		along := s.last()
		j.reduceRows(out, r, e, append(s.rows().sortedBy(axis.weight).merged(), along))
		j.checkIndices(e.check)
	})
}

// withTarget gives s for a target that has its rows in order, `stride` apart, and steps by `along` within one.
func (s space) withTarget(stride, along int) space {
	s = slices.Clone(s)
	s[len(s)-1].target = along
	for a := len(s) - 2; a >= 0; a-- {
		s[a].target, stride = stride, stride*s[a].length
	}
	return s
}

// reduceRows plans combining each row of s into dst. While a row takes several tiles, their totals are the next pass's row.
func (j *job) reduceRows(dst operand, r reduction, e expression, s space) {
	switch {
	case r.indexed:
		r.typ = e.vars[0].typ.computed()
	case r.typ == nil:
		r.typ = dst.typ.computed()
	}
	var earlier any = gocl.Null // the positions of the totals that are read
	for {
		t := j.shape.reductionTiling(s)
		rows, pieces := s.rows().size(), tiles(s.last().length, t.width)
		if pieces == 1 {
			s[len(s)-1].target = 1 // as for totals, whose kernel it so shares
			j.reduceTiles(dst, r, e, s, t, gocl.Null, earlier)
			return
		}
		totals, into := j.scratch(r.typ, rows*pieces), s.withTarget(pieces, 1)
		if t.byColumns {
			into = s.withTarget(1, rows)
		}
		if r.indexed {
			positions := j.scratch(numberOf[int64](), totals.n)
			j.reduceTiles(positions, r, e, into, t, totals.arg, earlier)
			earlier = positions.arg
		} else {
			j.reduceTiles(totals, r, e, into, t, gocl.Null, gocl.Null)
		}
		for a := range s {
			s[a].strides = []int{into[a].target}
		}
		e, s[len(s)-1].length = elements(totals), pieces
	}
}

// reduceTiles plans one pass, which combines each row of each tile into one element of dst. If r is indexed, that is
// a position, and the last two are reduce.cl's parameters.
func (j *job) reduceTiles(dst operand, r reduction, e expression, s space, t tiling, values, earlier any) {
	files, indexed := "tile partial reduce", 0
	if t.byColumns && j.shape.serial() {
		files = "tile partial reduce_columns"
	}
	args := []any{dst.out}
	if r.indexed {
		indexed, args = map[Op]int{Least: -1, Greatest: 1}[r.op], append(args, values, earlier)
	}
	p := program{files: files, typ: r.typ, op: r.op, value: e.over(s, r.typ.name, dst.offset),
		defines: t.defines(dst.typ) + define("LANES", j.shape.sumLanes, "INDEXED", indexed, "SPAN", columnSpan)}
	j.launchTiles(p, "reduce", s, t, args...)
}

// tileTotals plans combining each `tile` elements of each row of e, in row-major order, into one element of totals.
// One loop must be able to walk e.
func (j *job) tileTotals(totals operand, op Op, e expression, width, tile int) {
	s := spaceOf(e, layout{}).merged().withRow(len(e.vars))
	if rows := s.size() / max(width, 1); rows > 1 {
		outer := axis{length: rows, strides: slices.Clone(s[0].strides)}
		for k := range outer.strides {
			outer.strides[k] *= width
		}
		s[0].length = width
		s = space{outer, s[0]}
	}
	t := tiling{rows: 1, width: tile, team: j.shape.group}
	j.reduceTiles(totals, reduction{op: op, typ: totals.typ}, e, s.withTarget(tiles(width, tile), 1), t, nil, nil)
}

// shapedExpression is expression where the arrays in vars give the shape.
func (j *job) shapedExpression(text string, vars Vars) expression {
	e := j.expression(text, vars)
	if !slices.ContainsFunc(e.vars, func(v variable) bool { return v.moves() }) {
		j.refuse("no array in Vars to take the length from")
	}
	return e
}
