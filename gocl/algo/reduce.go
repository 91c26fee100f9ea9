package algo

import (
	"context"
	"errors"
	"maps"

	"github.com/gocl/gocl/gocl"
)

// ErrEmpty is returned for the minimum or maximum of no elements.
var ErrEmpty = errors.New("the array is empty")

// Reduce combines all of src with op, which must be commutative as well. An empty array gives the identity.
//
// The elements are combined as a tree whose shape depends only on their layout and the kind of device, so float
// results are accurate and the same on every run.
func Reduce[T Number](ctx context.Context, src Array[T], op Op) (T, error) {
	return computeOne[T](ctx, "Reduce", func(j *job, dst operand) { j.reduceArray(dst, src, op) })
}

// ReduceCommand is [Reduce] as a command. Like the others that give one value, it leaves that in dst, which has one
// element.
func ReduceCommand[T Number](dst, src Array[T], op Op) gocl.Command {
	return command("Reduce", func(j *job) { j.reduceArray(j.single("dst", dst), src, op) })
}

// MapReduce is [Reduce] over the values of an expression, converted to T, which are never stored.
// At least one of vars must be an array.
func MapReduce[T Number](ctx context.Context, op Op, expr string, vars Vars) (T, error) {
	return computeOne[T](ctx, "MapReduce", func(j *job, dst operand) { j.mapReduce(dst, op, expr, vars) })
}

// MapReduceCommand is [MapReduce] as a command.
func MapReduceCommand[T Number](dst Array[T], op Op, expr string, vars Vars) gocl.Command {
	vars = maps.Clone(vars)
	return command("MapReduce", func(j *job) { j.mapReduce(j.single("dst", dst), op, expr, vars) })
}

// Sum adds up src. Integers wrap around: use [MapReduce] to add them in a wider type.
func Sum[T Number](ctx context.Context, src Array[T]) (T, error) {
	return computeOne[T](ctx, "Sum", func(j *job, dst operand) { j.reduceArray(dst, src, Plus) })
}

// SumCommand is [Sum] as a command.
func SumCommand[T Number](dst, src Array[T]) gocl.Command {
	return command("Sum", func(j *job) { j.reduceArray(j.single("dst", dst), src, Plus) })
}

// Dot adds up the products of the elements of x and y, which have the same shape.
func Dot[T Number](ctx context.Context, x, y Array[T]) (T, error) {
	return computeOne[T](ctx, "Dot", func(j *job, dst operand) { j.dot(dst, x, y) })
}

// DotCommand is [Dot] as a command.
func DotCommand[T Number](dst, x, y Array[T]) gocl.Command {
	return command("Dot", func(j *job) { j.dot(j.single("dst", dst), x, y) })
}

// Min returns the least element, as slices.Min does: NaN if there is one.
func Min[T Number](ctx context.Context, src Array[T]) (T, error) {
	return computeOne[T](ctx, "Min", func(j *job, dst operand) { j.extreme(dst, src, reduction{op: Least}) })
}

// MinCommand is [Min] as a command.
func MinCommand[T Number](dst, src Array[T]) gocl.Command {
	return command("Min", func(j *job) { j.extreme(j.single("dst", dst), src, reduction{op: Least}) })
}

// Max returns the greatest element, as slices.Max does: NaN if there is one.
func Max[T Number](ctx context.Context, src Array[T]) (T, error) {
	return computeOne[T](ctx, "Max", func(j *job, dst operand) { j.extreme(dst, src, reduction{op: Greatest}) })
}

// MaxCommand is [Max] as a command.
func MaxCommand[T Number](dst, src Array[T]) gocl.Command {
	return command("Max", func(j *job) { j.extreme(j.single("dst", dst), src, reduction{op: Greatest}) })
}

// MinIndex returns the index of the first element that equals [Min], or of the first NaN. The elements of a [Tensor]
// are counted in row-major order.
func MinIndex[T Number](ctx context.Context, src Array[T]) (int, error) {
	return computeOne[int](ctx, "MinIndex", func(j *job, dst operand) { j.extreme(dst, src, indexOfLeast) })
}

// MinIndexCommand is [MinIndex] as a command.
func MinIndexCommand[T Number](dst Array[int64], src Array[T]) gocl.Command {
	return command("MinIndex", func(j *job) { j.extreme(j.single("dst", dst), src, indexOfLeast) })
}

// MaxIndex returns the index of the first element that equals [Max], or of the first NaN. The elements of a [Tensor]
// are counted in row-major order.
func MaxIndex[T Number](ctx context.Context, src Array[T]) (int, error) {
	return computeOne[int](ctx, "MaxIndex", func(j *job, dst operand) { j.extreme(dst, src, indexOfGreatest) })
}

// MaxIndexCommand is [MaxIndex] as a command.
func MaxIndexCommand[T Number](dst Array[int64], src Array[T]) gocl.Command {
	return command("MaxIndex", func(j *job) { j.extreme(j.single("dst", dst), src, indexOfGreatest) })
}

func (j *job) reduceArray(dst operand, src any, op Op) {
	e := elements(j.operand("src", src))
	if j.wantOp(op); j.start() {
		j.reduceAll(dst, reduction{op: op}, e)
	}
}

func (j *job) mapReduce(dst operand, op Op, expr string, vars Vars) {
	e := j.shapedExpression(expr, vars)
	if j.wantOp(op); j.start() {
		j.reduceAll(dst, reduction{op: op}, j.bind(e, e.dims, dst.typ))
	}
}

func (j *job) dot(dst operand, x, y any) {
	first, second := j.operand("x", x), j.operand("y", y)
	if first.isTensor || !second.isTensor {
		second = j.fit("y", second, first.dims)
	} else {
		first = j.fit("x", first, second.dims)
	}
	if e := elements(first); j.start() {
		e.text, e.vars = "x * y", append(e.vars, variable{name: "y", operand: second})
		j.reduceAll(dst, reduction{op: Plus}, e)
	}
}

func (j *job) extreme(dst operand, src any, r reduction) {
	x := j.operand("src", src)
	if x.n == 0 {
		j.fail(ErrEmpty)
	}
	if j.start() {
		j.reduceAll(dst, r, elements(x))
	}
}
