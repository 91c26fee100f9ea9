package algo

import (
	"context"
	"fmt"
	"slices"

	"github.com/gocl/gocl/gocl"
)

// Tensor is a view of an [Array] with up to 8 axes. It holds no memory, and passes wherever an Array does.
//
// Making a view never fails. A wrong shape, axis or range fails the call that uses the view, with
// [gocl.ErrInvalid]. Everywhere, a negative axis counts from the end, so -1 is the last.
type Tensor[T Number] struct {
	array  Array[T]
	layout layout
	err    error
}

// Shape views a as a tensor with the given lengths, in row-major order: the last index changes fastest.
// One length may be -1, which stands for whatever is needed to take all of a.
func Shape[T Number](a Array[T], dims ...int) Tensor[T] { return tensorOf(a).Reshape(dims...) }

func tensorOf[T Number](a Array[T]) Tensor[T] {
	switch t := a.(type) {
	case nil:
		return Tensor[T]{}
	case Tensor[T]:
		return t
	case *Tensor[T]:
		if t == nil {
			return Tensor[T]{}
		}
		return *t
	}
	return Tensor[T]{array: a, layout: rowMajor(a.Len())}
}

// Reshape gives the same elements, in the same order, under other lengths, as [Shape] does. It never copies, so it
// cannot join axes that do not follow each other in memory, as after most transposes. Copy those first with [Map].
func (t Tensor[T]) Reshape(dims ...int) Tensor[T] {
	full := slices.Clone(dims)
	if unknown := slices.Index(dims, -1); unknown >= 0 && sizeOf(without(dims, unknown)) > 0 {
		full[unknown] = t.Len() / sizeOf(without(dims, unknown))
	}
	if len(dims) > maxAxes {
		return t.failed("the shape %v has more than %d axes", dims, maxAxes)
	}
	if slices.ContainsFunc(full, func(n int) bool { return n < 0 }) || overflows(full) || sizeOf(full) != t.Len() {
		return t.failed("the shape %v does not fit the %d elements of %v", dims, t.Len(), t.layout.dims)
	}
	reshaped, ok := t.layout.reshaped(full)
	if !ok {
		return t.failed("this view of shape %v cannot take the shape %v without a copy", t.layout.dims, dims)
	}
	t.layout = reshaped
	return t
}

// Transpose gives a view whose axis k is t's axes[k]. With no axes it reverses them.
func (t Tensor[T]) Transpose(axes ...int) Tensor[T] {
	old := t.layout
	t.layout.dims, t.layout.strides = slices.Clone(old.dims), slices.Clone(old.strides)
	if len(axes) == 0 {
		slices.Reverse(t.layout.dims)
		slices.Reverse(t.layout.strides)
		return t
	}
	taken := 0
	for k, given := range axes {
		axis, ok := axisOf(old.dims, given)
		if !ok || len(axes) != len(old.dims) || taken>>axis&1 != 0 {
			return t.failed("Transpose needs each axis of the shape %v once, not %v", old.dims, axes)
		}
		taken |= 1 << axis
		t.layout.dims[k], t.layout.strides[k] = old.dims[axis], old.strides[axis]
	}
	return t
}

// Range gives a view of positions [low, high) along an axis.
func (t Tensor[T]) Range(axis, low, high int) Tensor[T] {
	a, ok := axisOf(t.layout.dims, axis)
	if !ok {
		return t.failed("the shape %v has no axis %d", t.layout.dims, axis)
	}
	if low < 0 || low > high || high > t.layout.dims[a] {
		return t.failed("[%d, %d) is out of range for axis %d of the shape %v", low, high, axis, t.layout.dims)
	}
	t.layout = t.layout.ranged(a, low, high)
	return t
}

// Index gives a view of one position along an axis, without that axis. Of a matrix, Index(0, i) is row i, and
// Index(1, i) is column i.
func (t Tensor[T]) Index(axis, i int) Tensor[T] {
	if t = t.Range(axis, i, i+1); t.err == nil {
		axis, _ = axisOf(t.layout.dims, axis)
		t.layout.dims, t.layout.strides = without(t.layout.dims, axis), without(t.layout.strides, axis)
	}
	return t
}

// Dims gives the length of each axis, or nil if the view is wrong.
func (t Tensor[T]) Dims() []int { return slices.Clone(t.layout.dims) }

// Len gives the number of elements, or 0 if the view is wrong.
func (t Tensor[T]) Len() int {
	if t.array == nil {
		return 0
	}
	return sizeOf(t.layout.dims)
}

// Device gives the device of the array, which is nil for a [Slice].
func (t Tensor[T]) Device() *gocl.Device {
	if t.array == nil {
		return nil
	}
	return t.array.Device()
}

// Read copies the elements to dst in row-major order. dst has the length that Len gives.
func (t Tensor[T]) Read(ctx context.Context, dst []T) error {
	return perform(ctx, "Read", func(j *job) {
		src := j.operand("the tensor", t)
		if out := j.fit("dst", j.operand("dst", dst), src.dims); j.start() {
			j.copy(out, src)
		}
	})
}

// failed keeps the first mistake.
func (t Tensor[T]) failed(format string, args ...any) Tensor[T] {
	if t.err != nil || t.array == nil {
		return t
	}
	return Tensor[T]{err: fmt.Errorf(format, args...)}
}

func (t Tensor[T]) operand() (operand, error) {
	if t.err != nil {
		return operand{}, t.err
	}
	array, l := t.array, t.layout
	if s, ok := array.(hostSlice[T]); ok { // only this part of it travels
		array, l.offset = SliceOn(s.dev, s.items[l.offset:][:l.extent()]), 0
	}
	o, err := operandOf(array)
	o.layout, o.n, o.isTensor = l, t.Len(), true
	return o, err
}

func axisOf(dims []int, axis int) (int, bool) {
	if axis < 0 {
		axis += len(dims)
	}
	return axis, axis >= 0 && axis < len(dims)
}
