package algo

import (
	"context"
	"maps"
	"slices"

	"github.com/gocl/gocl/gocl"
)

// Map sets each element of dst to the value of an expression over vars, converted as by assignment in C.
// The arrays in vars are broadcast to the shape of dst. However many there are, it is one kernel.
func Map[T Number](ctx context.Context, dst Array[T], expr string, vars Vars) error {
	return perform(ctx, "Map", func(j *job) { j.mapArrays(dst, expr, vars) })
}

// MapCommand is [Map] as a command.
func MapCommand[T Number](dst Array[T], expr string, vars Vars) gocl.Command {
	vars = maps.Clone(vars)
	return command("Map", func(j *job) { j.mapArrays(dst, expr, vars) })
}

func (j *job) mapArrays(dst any, expr string, vars Vars) {
	out, e := j.operand("dst", dst), j.expression(expr, vars)
	if !out.isTensor && len(e.dims) > 1 && sizeOf(e.dims) == out.n {
		out = j.fit("dst", out, e.dims)
	}
	if j.wantBroadcast(e, "dst", out.dims); j.start() {
		j.assign(out, j.bind(e, out.dims, out.typ))
	}
}

// assign plans setting dst to e, which has its shape and may read it.
func (j *job) assign(dst operand, e expression) {
	isDirect := !slices.ContainsFunc(e.vars, func(v variable) bool {
		return v.role != position && v.overlaps(dst) && (v.role != element || !v.alignedWith(dst) || e.check != nil)
	})
	j.write(dst, isDirect, func(out operand) {
		s := spaceOf(e, out.layout).sortedBy(axis.targetStride).merged().withRow(len(e.vars))
		crossing := s.crossing()
		if crossing >= 0 {
			s = s.moved(crossing, len(s)-2)
		}
		t, typ := j.shape.mapTiling(s, crossing >= 0), out.typ.computed()
		files, lanes := "tile map", j.shape.mapLanes
		// A CPU's vectors pay only where they load neighbours, since gathering is slower than loading one by one.
		if j.shape.serial() && (s.last().target != 1 || !e.isInLine(s.last())) {
			if crossing >= 0 && s.last().target == 1 && e.isInLine(s.rows().last()) {
				files = "tile map_crossed"
			} else {
				lanes = 1
			}
		}
		p := program{files: files, typ: typ, value: e.over(s, typ.name, out.offset), defines: t.defines(out.typ) + define("LANES", lanes)}
		j.launchTiles(p, "map", s, t, out.out)
		j.checkIndices(e.check)
	})
}

// each plans evaluating e, for its effects, at each position. On a CPU inOrder has one thread go through them all, and
// along each axis upwards.
func (j *job) each(e expression, inOrder bool) {
	s := spaceOf(e, layout{}).sortedBy(axis.weight).merged().withRow(len(e.vars))
	t, typ := j.shape.mapTiling(s, false), numberOf[int32]()
	if inOrder {
		t.rows, t.width = max(s.rows().size(), 1), max(s.last().length, 1)
	}
	j.launchTiles(program{files: "tile each", typ: typ, value: e.over(s, typ.name, 0), defines: t.defines(typ)}, "each", s, t)
}
