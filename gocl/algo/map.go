package algo

import "context"

// Map sets each element of dst to the value of an expression over vars, converted as by assignment in C.
// However many arrays it reads, it is one kernel and needs no scratch memory.
func Map[T Number](ctx context.Context, dst Array[T], expr string, vars Vars) error {
	return perform(ctx, "Map", func(j *job) {
		out := j.destination("dst", dst)
		e := j.expression(expr, vars)
		j.wantLengths(e, out.n)
		if j.start() {
			e.replaceArrays(func(o operand) operand { return j.apart(o, out) })
			j.store(out, e.as(out.typ.name))
		}
	})
}

// store plans setting dst[i] to v at i.
func (j *job) store(dst operand, v value) {
	p := program{files: "map", typ: dst.typ, value: v, defines: define("LANES", j.shape.mapLanes)}
	j.launch(p, "map", tiles(dst.n, j.shape.mapTile), dst.n, j.shape.mapTile, dst.out)
}
