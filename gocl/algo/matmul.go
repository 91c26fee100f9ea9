package algo

import (
	"context"
	"slices"

	"github.com/gocl/gocl/gocl"
)

// MatMul sets dst to the matrix product of a and b, as NumPy's matmul does. The last two axes hold the matrices:
// m×k by k×n gives m×n. Any axes before those are a batch, and are broadcast. An a with one axis is a row, a b with
// one axis is a column, and dst lacks that axis. For two vectors, dst has no axes or one element.
//
// Any of the three may be a transposed or ranged view, which costs no copy, and dst may overlap a or b.
// The arithmetic is in T throughout, and one device gives the same bits for the same call on every run.
func MatMul[T Float](ctx context.Context, dst, a, b Tensor[T]) error {
	return perform(ctx, "MatMul", func(j *job) { j.matMul(dst, a, b) })
}

// MatMulCommand is [MatMul] as a command.
func MatMulCommand[T Float](dst, a, b Tensor[T]) gocl.Command {
	return command("MatMul", func(j *job) { j.matMul(dst, a, b) })
}

func (j *job) matMul(dst, left, right any) {
	out, a, b := j.operand("dst", dst), j.operand("a", left), j.operand("b", right)
	if j.err != nil {
		return
	}
	if len(a.dims) == 0 || len(b.dims) == 0 {
		j.refuse("a has the shape %v and b the shape %v, but each needs an axis", a.dims, b.dims)
		return
	}
	// Each operand's own axes, which for a vector are none, go to the result.
	rows, columns := a.dims[max(len(a.dims)-2, 0):len(a.dims)-1], b.dims[max(len(b.dims)-1, 1):]
	depth, bDepth := lastLength(a), b.dims[max(len(b.dims)-2, 0)]
	batch, fits := broadcast(batchOf(a.dims), batchOf(b.dims))
	dims := slices.Concat(batch, rows, columns)
	switch {
	case depth != bDepth:
		j.refuse("a has the shape %v and b the shape %v: a row of %d does not fit a column of %d", a.dims, b.dims, depth, bDepth)
	case !fits:
		j.refuse("a has the shape %v and b the shape %v: the batches %v and %v do not fit", a.dims, b.dims, batchOf(a.dims), batchOf(b.dims))
	case len(dims) == 0:
		out = j.single("dst", dst)
	case !slices.Equal(out.dims, dims):
		j.refuse("dst has the shape %v, want %v for a of %v and b of %v", out.dims, dims, a.dims, b.dims)
	}
	if !j.start() || out.n == 0 {
		return
	}
	isDirect := !out.overlaps(a) && !out.overlaps(b)
	if depth > j.shape.maxSteps() { // there may be several launches, and a slice would travel for each
		a, b, isDirect = j.resident(a), j.resident(b), isDirect && !out.host
	}
	j.write(out, isDirect, func(out operand) { j.multiply(productOf(out, a, b, batch)) })
}

func batchOf(dims []int) []int { return dims[:max(len(dims)-2, 0)] }

// productOf gives the loops for operands whose shapes fit.
func productOf(dst, a, b operand, batch []int) product {
	// Vectors become matrices. Adding an axis of length 1 cannot fail.
	if len(a.dims) == 1 {
		a.layout, _ = a.reshaped([]int{1, a.n})
	}
	if len(b.dims) == 1 {
		b.layout, _ = b.reshaped([]int{b.n, 1})
	}
	m, k, n := a.dims[len(a.dims)-2], lastLength(a), lastLength(b)
	dims := slices.Concat(batch, []int{m, n})
	dst.layout, _ = dst.reshaped(dims)
	axisAt := func(axis int) productAxis {
		return productAxis{dst.strideIn(dims, axis), a.strideIn(dims, axis), b.strideIn(dims, axis), dims[axis]}
	}
	rows, columns := axisAt(len(batch)), axisAt(len(batch)+1)
	p := product{dst: dst, a: a, b: b, depth: productAxis{a: columns.a, b: rows.b, n: k}}
	rows.b, columns.a = 0, 0
	p.rows, p.columns = rows, columns
	for axis := range slices.Backward(batch) {
		p.batches = append(p.batches, axisAt(axis))
	}
	return p
}
