package algo

import (
	"context"
	"errors"
	"slices"
)

// ErrEmpty is returned for the minimum or maximum of no elements.
var ErrEmpty = errors.New("the array is empty")

// Reduce combines all of src with op, which must be commutative as well. An empty array gives the identity.
//
// The elements are combined as a tree whose shape depends only on their number and the kind of device, so float
// results are accurate and the same on every run.
func Reduce[T Number](ctx context.Context, src Array[T], op Op) (T, error) {
	return compute(ctx, "Reduce", func(j *job) T { return reduceExpression[T](j, op, elements(j.operand("src", src))) })
}

// MapReduce is [Reduce] over the values of an expression, converted to T, which are never stored.
// At least one of vars must be an array.
func MapReduce[T Number](ctx context.Context, op Op, expr string, vars Vars) (T, error) {
	return compute(ctx, "MapReduce", func(j *job) T { return reduceExpression[T](j, op, j.expression(expr, vars)) })
}

// Sum adds up src. Integers wrap around: use [MapReduce] to add them in a wider type.
func Sum[T Number](ctx context.Context, src Array[T]) (T, error) {
	return compute(ctx, "Sum", func(j *job) T { return reduceExpression[T](j, Plus, elements(j.operand("src", src))) })
}

// Dot adds up the products of the elements of x and y.
func Dot[T Number](ctx context.Context, x, y Array[T]) (T, error) {
	return compute(ctx, "Dot", func(j *job) T { return reduceExpression[T](j, Plus, j.expression("x * y", Vars{"x": x, "y": y})) })
}

// Min returns the least element, as slices.Min does: NaN if there is one.
func Min[T Number](ctx context.Context, src Array[T]) (T, error) {
	return compute(ctx, "Min", func(j *job) T { return reduceExpression[T](j, Least, elements(j.nonEmpty(src))) })
}

// Max returns the greatest element, as slices.Max does: NaN if there is one.
func Max[T Number](ctx context.Context, src Array[T]) (T, error) {
	return compute(ctx, "Max", func(j *job) T { return reduceExpression[T](j, Greatest, elements(j.nonEmpty(src))) })
}

// MinIndex returns the index of the first element that equals [Min], or of the first NaN.
func MinIndex[T Number](ctx context.Context, src Array[T]) (int, error) {
	return compute(ctx, "MinIndex", func(j *job) int { return indexOfExtreme(j, src, Least) })
}

// MaxIndex returns the index of the first element that equals [Max], or of the first NaN.
func MaxIndex[T Number](ctx context.Context, src Array[T]) (int, error) {
	return compute(ctx, "MaxIndex", func(j *job) int { return indexOfExtreme(j, src, Greatest) })
}

func (j *job) nonEmpty(src any) operand {
	o := j.operand("src", src)
	if o.n == 0 {
		j.fail(ErrEmpty)
	}
	return o
}

func indexOfExtreme[T Number](j *job, src Array[T], op Op) int {
	x := j.nonEmpty(src)
	if !j.start() {
		return 0
	}
	x = j.resident(x)
	extreme := reduce[T](j, op, elements(x).as(x.typ.name), x.n)
	where := j.expression("(x == extreme) | (x != x) ? i : -1", Vars{"extreme": extreme}, variable{"x", x})
	if placeType(x.n) == numberOf[uint32]() {
		return int(reduce[uint32](j, Least, where.as("uint"), x.n))
	}
	return int(reduce[uint64](j, Least, where.as("ulong"), x.n))
}

func reduceExpression[T Number](j *job, op Op, e expression) (result T) {
	j.wantOp(op)
	first := slices.IndexFunc(e.vars, func(v variable) bool { return !v.scalar })
	if first < 0 {
		j.refuse("no array in Vars to take the length from")
		return 0
	}
	n := e.vars[first].n
	j.wantLengths(e, n)
	if j.start() {
		result = reduce[T](j, op, e.as(numberOf[T]().name), n)
	}
	return result
}

// reduce runs the job so far, and then combines v at 0 to n-1.
func reduce[T Number](j *job, op Op, v value, n int) T {
	for typ := numberOf[T](); ; {
		totals := j.scratch(typ, tiles(n, j.shape.sumTile))
		j.reduceTiles(totals, op, v, n, j.shape.sumTile)
		if totals.n == 1 {
			return fetch[T](j, totals)
		}
		v, n = elements(totals).as(typ.name), totals.n
	}
}

// reduceTiles plans combining each tile of v into one element of totals.
func (j *job) reduceTiles(totals operand, op Op, v value, n, tile int) {
	p := program{files: "reduce", typ: totals.typ, op: op, value: v, defines: define("LANES", j.shape.sumLanes)}
	j.launch(p, "reduce", totals.n, n, tile, totals.out)
}
