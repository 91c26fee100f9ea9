package algo

import (
	"context"
	"fmt"
	"maps"

	"github.com/gocl/gocl/gocl"
)

// Filter copies the elements of src for which keep is true to the start of dst, in order, and returns how many
// there are. keep is an expression over x, the element, and vars, which may be nil. A [Tensor] is taken in row-major
// order.
//
// The rest of dst is unchanged. If dst is too short, none of it is changed, and the number comes with an error.
func Filter[T Number](ctx context.Context, dst, src Array[T], keep string, vars Vars) (int, error) {
	return compute(ctx, "Filter", func(j *job) int {
		total, room := j.filter(dst, src, keep, vars)
		kept := fetch[int64](j, total)
		j.fail(checkRoom(kept, room))
		return int(kept)
	})
}

// FilterCommand is [Filter] as a command. It leaves the number in count, which has one element.
func FilterCommand[T Number](count Array[int64], dst, src Array[T], keep string, vars Vars) gocl.Command {
	vars = maps.Clone(vars)
	return command("Filter", func(j *job) {
		out := j.single("count", count)
		total, room := j.filter(dst, src, keep, vars)
		if j.err != nil {
			return
		}
		if j.copy(out, total); room < src.Len() {
			kept := make([]int64, 1)
			j.commands = append(j.commands, gocl.Copy(kept, total.arg))
			j.onHost(func() error { return checkRoom(kept[0], room) })
		}
	})
}

func checkRoom(kept int64, room int) error {
	if kept > int64(room) {
		return invalidError{fmt.Errorf("%d elements pass, but dst has room for %d", kept, room)}
	}
	return nil
}

// filter gives the buffer that will hold the number of elements that pass, and how many dst takes.
func (j *job) filter(dst, src any, keep string, vars Vars) (total operand, room int) {
	out, in := j.operand("dst", dst), j.operand("src", src)
	e := j.expression(keep, vars, variable{name: "x", operand: in})
	if j.wantBroadcast(e, "src", in.dims); !j.start() {
		return total, 0
	}
	e.replaceArrays(func(o operand) operand {
		if o.overlaps(out) {
			return j.snapshot(o)
		}
		return j.resident(o)
	})
	in = j.compact(e.vars[0].operand)
	e.vars[0].operand = in
	e = j.bind(e, in.dims, numberOf[int32]())
	j.flatten(e)
	e.before = "return (bool)"

	tile := j.shape.filterTile
	counts := j.scratch(numberOf[uint32](), tiles(in.n, tile))
	ends := j.scratch(numberOf[int64](), counts.n)
	j.tileTotals(counts, Plus, e, in.n, tile)
	j.checkIndices(e.check)
	j.scan(ends, counts, Plus, inclusive)
	p := program{files: "filter_" + j.shape.name, typ: counts.typ, op: Plus, value: e.as("bool"),
		defines: define("ITEM", in.typ.bits, "ITEMS", tile/j.shape.group)}
	total = j.scratch(ends.typ, 1)
	j.update(j.deferred(out), func(out operand) {
		j.launch(p, "compact", counts.n, in.n, out.n, total.arg, out.arg, in.arg, ends.arg)
	})
	return total, out.n
}
