package algo

import (
	"context"
	"fmt"
	"maps"

	"github.com/gocl/gocl/gocl"
)

// ReduceAxis combines the elements of src along one axis with op, as [Reduce] does. Of a matrix, axis 0 gives a value
// for each column, and axis 1 one for each row. An empty axis gives the identity.
//
// dst has the shape of src without that axis. It may also keep the axis with a length of 1, so that it broadcasts
// against src, or be a plain array with as many elements.
func ReduceAxis[T Number](ctx context.Context, dst Array[T], src Tensor[T], axis int, op Op) error {
	return perform(ctx, "ReduceAxis", func(j *job) { j.reduceTensor(dst, src, axis, reduction{op: op}) })
}

// ReduceAxisCommand is [ReduceAxis] as a command.
func ReduceAxisCommand[T Number](dst Array[T], src Tensor[T], axis int, op Op) gocl.Command {
	return command("ReduceAxis", func(j *job) { j.reduceTensor(dst, src, axis, reduction{op: op}) })
}

// MapReduceAxis is [ReduceAxis] over the values of an expression, converted to T, which are never stored. axis is one
// of the shape that the arrays in vars broadcast to.
func MapReduceAxis[T Number](ctx context.Context, dst Array[T], axis int, op Op, expr string, vars Vars) error {
	return perform(ctx, "MapReduceAxis", func(j *job) { j.mapReduceAxis(dst, axis, op, expr, vars) })
}

// MapReduceAxisCommand is [MapReduceAxis] as a command.
func MapReduceAxisCommand[T Number](dst Array[T], axis int, op Op, expr string, vars Vars) gocl.Command {
	vars = maps.Clone(vars)
	return command("MapReduceAxis", func(j *job) { j.mapReduceAxis(dst, axis, op, expr, vars) })
}

// MinIndexAxis finds the position along an axis of the first least element, or of the first NaN. dst is shaped as for
// [ReduceAxis]. An empty axis gives [ErrEmpty].
func MinIndexAxis[T Number](ctx context.Context, dst Array[int64], src Tensor[T], axis int) error {
	return perform(ctx, "MinIndexAxis", func(j *job) { j.reduceTensor(dst, src, axis, indexOfLeast) })
}

// MinIndexAxisCommand is [MinIndexAxis] as a command.
func MinIndexAxisCommand[T Number](dst Array[int64], src Tensor[T], axis int) gocl.Command {
	return command("MinIndexAxis", func(j *job) { j.reduceTensor(dst, src, axis, indexOfLeast) })
}

// MaxIndexAxis is [MinIndexAxis] for the greatest element.
func MaxIndexAxis[T Number](ctx context.Context, dst Array[int64], src Tensor[T], axis int) error {
	return perform(ctx, "MaxIndexAxis", func(j *job) { j.reduceTensor(dst, src, axis, indexOfGreatest) })
}

// MaxIndexAxisCommand is [MaxIndexAxis] as a command.
func MaxIndexAxisCommand[T Number](dst Array[int64], src Tensor[T], axis int) gocl.Command {
	return command("MaxIndexAxis", func(j *job) { j.reduceTensor(dst, src, axis, indexOfGreatest) })
}

func (j *job) reduceTensor(dst, src any, axis int, r reduction) {
	e := elements(j.operand("src", src))
	out, a := j.axisResult(dst, e.dims, axis)
	if j.wantOp(r.op); j.err == nil && r.indexed && e.dims[a] == 0 {
		j.fail(fmt.Errorf("axis %d of the shape %v: %w", axis, e.dims, ErrEmpty))
	}
	if j.start() {
		j.reduceAxis(out, r, e, a)
	}
}

func (j *job) mapReduceAxis(dst any, axis int, op Op, expr string, vars Vars) {
	e := j.shapedExpression(expr, vars)
	out, a := j.axisResult(dst, e.dims, axis)
	if j.wantOp(op); j.start() {
		j.reduceAxis(out, reduction{op: op}, j.bind(e, e.dims, out.typ), a)
	}
}

// axisResult checks the axis and the destination of a reduction, which it gives with that axis kept.
func (j *job) axisResult(dst any, dims []int, axis int) (operand, int) {
	out, a := j.operand("dst", dst), j.axis(dims, axis)
	if j.err == nil {
		out = j.fit("dst", out, without(dims, a), withLength(dims, a, 1))
	}
	if j.err == nil {
		out.layout, _ = out.reshaped(withLength(dims, a, 1))
	}
	return out, a
}
