package algo

import (
	"context"
)

// Filter copies the elements of src for which keep is true to the start of dst, in order, and returns how many
// there are. keep is an expression over x, the element, and vars, which may be nil.
//
// The rest of dst is unchanged. If dst is too short, none of it is changed, and the number comes with an error.
func Filter[T Number](ctx context.Context, dst, src Array[T], keep string, vars Vars) (int, error) {
	return compute(ctx, "Filter", func(j *job) int { return j.filter(dst, src, keep, vars) })
}

func (j *job) filter(dst, src any, keep string, vars Vars) int {
	out, in := j.destination("dst", dst), j.operand("src", src)
	e := j.expression(keep, vars, variable{"x", in})
	j.wantLengths(e, in.n)
	if !j.start() {
		return 0
	}
	e.replaceArrays(func(o operand) operand {
		if o.overlaps(out) {
			return j.snapshot(o)
		}
		return j.resident(o)
	})
	in, out = e.vars[0].operand, j.deferred(out)

	flags, tile := e.as("bool"), j.shape.filterTile
	counts := j.scratch(numberOf[uint32](), tiles(in.n, tile))
	ends := j.scratch(numberOf[int64](), counts.n)
	j.reduceTiles(counts, Plus, flags, in.n, tile)
	j.scan(ends, counts, Plus, inclusive)
	p := program{files: "filter_" + j.shape.name, typ: counts.typ, op: Plus, value: flags,
		defines: define("ITEM", in.typ.name, "ITEMS", tile/j.shape.group)}
	total := j.scratch(ends.typ, 1)
	j.launch(p, "compact", counts.n, in.n, out.n, total.arg, out.arg, in.arg, ends.arg)
	kept := fetch[int64](j, total)
	if kept > int64(out.n) {
		j.refuse("%d elements pass, but dst has room for %d", kept, out.n)
	}
	return int(kept)
}
