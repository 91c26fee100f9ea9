package algo

import (
	"context"
	"fmt"
	"slices"

	"github.com/gocl/gocl/gocl"
)

// Gather copies to dst the elements of src that indices names along an axis.
//
// If indices has one axis, it picks whole parts, as NumPy's take does: along axis 0 of a matrix, row r of dst is row
// indices[r] of src. Otherwise it has as many axes as src, and picks for each position, as take_along_axis does:
// along axis 1, dst[r][c] is src[r][indices[r][c]]. Its other axes are broadcast with those of src.
//
// An index that is negative or too large fails the call with [gocl.ErrInvalid], and dst is unchanged.
func Gather[T Number, I Integer](ctx context.Context, dst, src Array[T], indices Array[I], axis int) error {
	return perform(ctx, "Gather", func(j *job) { j.gather(dst, src, indices, axis) })
}

// GatherCommand is [Gather] as a command.
func GatherCommand[T Number, I Integer](dst, src Array[T], indices Array[I], axis int) gocl.Command {
	return command("Gather", func(j *job) { j.gather(dst, src, indices, axis) })
}

// Scatter is the reverse of [Gather]: it copies each element of src to the place in dst that indices names along an
// axis. src is broadcast to the shape that Gather would give. The rest of dst is unchanged, and where an index
// repeats, the last one counts.
//
// An index that is negative or too large fails the call with [gocl.ErrInvalid], and dst is unchanged.
func Scatter[T Number, I Integer](ctx context.Context, dst, src Array[T], indices Array[I], axis int) error {
	return perform(ctx, "Scatter", func(j *job) { j.scatter(dst, src, indices, axis) })
}

// ScatterCommand is [Scatter] as a command.
func ScatterCommand[T Number, I Integer](dst, src Array[T], indices Array[I], axis int) gocl.Command {
	return command("Scatter", func(j *job) { j.scatter(dst, src, indices, axis) })
}

// A selection is the elements of an array that indices names along an axis.
type selection struct {
	indices operand // with as many axes as the array
	axis    int
	dims    []int
	length  int // of the array along the axis
	subject string
}

func (j *job) selection(name string, array operand, indices any, axis int) selection {
	s := selection{indices: j.operand("indices", indices), axis: j.axis(array.dims, axis)}
	if j.err != nil {
		return s
	}
	given := s.indices.dims
	if len(given) == 1 {
		s.indices.layout, _ = s.indices.reshaped(withLength(slices.Repeat([]int{1}, len(array.dims)), s.axis, given[0]))
	}
	dims, ok := broadcast(withLength(array.dims, s.axis, 1), s.indices.dims)
	if !ok || len(s.indices.dims) != len(array.dims) || overflows(dims) {
		j.refuse("indices has the shape %v, which does not fit the shape %v of %s along axis %d", given, array.dims, name, axis)
	}
	if s.indices.typ.floating {
		j.refuse("indices must be integers")
	}
	s.dims, s.length = dims, array.dims[s.axis]
	s.subject = fmt.Sprintf("axis %d of %s, which has the shape %v", axis, name, array.dims)
	return s
}

// checkSelection plans failing the job unless each index is in range.
func (j *job) checkSelection(s selection) {
	e := j.withIndexCheck(elements(s.indices))
	e.text = fmt.Sprintf("gocl_within(x, x < 0, length, %d, gocl_record)", e.check.addRange(s.subject))
	e.vars = append(e.vars, variable{name: "length", operand: scalarOperand(int64(s.length))})
	j.each(e, false)
	j.checkIndices(e.check)
}

// selected is where in an array of variables the index points. The index was checked, but is kept in range in case
// another goroutine has changed it since.
func selected(name string) string {
	return name + "_start + ((ulong)index < last ? (ulong)index : last) * " + name + "_stride"
}

// variables gives an expression over the selection what `selected` needs.
func (s selection) variables(name string, array operand, r role) []variable {
	start := array.layout
	start.dims = withLength(start.dims, s.axis, 1)
	return []variable{{name, array, r}, positionIn(name+"_start", start),
		{name: name + "_stride", operand: scalarOperand(int64(array.strides[s.axis]))}}
}

func (s selection) expression(text string, vars ...variable) expression {
	return expression{text: text, dims: s.dims, vars: append(vars,
		variable{name: "index", operand: s.indices}, variable{name: "last", operand: scalarOperand(uint64(s.length - 1))})}
}

func (j *job) gather(dst, src, indices any, axis int) {
	out, in := j.operand("dst", dst), j.operand("src", src)
	s := j.selection("src", in, indices, axis)
	if out = j.fit("dst", out, s.dims); !j.start() {
		return
	}
	s.indices, in = j.resident(s.indices), in.bits()
	j.checkSelection(s)
	j.assign(out.bits(), s.expression(in.typ.load("src", selected("src")), s.variables("src", in, pointer)...))
}
