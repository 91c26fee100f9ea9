package algo

import (
	"math"
	"math/bits"
	"slices"
)

// maxAxes bounds a kernel's arguments, since it takes a stride for each axis of each array.
const maxAxes = 8

// A layout places the elements of a tensor in a flat array. No two of them share a place. Its slices are never changed.
type layout struct {
	dims, strides []int
	offset        int
}

func rowMajor(dims ...int) layout {
	both := append(append(make([]int, 0, 2*len(dims)), dims...), dims...)
	l := layout{dims: both[:len(dims):len(dims)], strides: both[len(dims):]}
	stride := 1
	for a := len(dims) - 1; a >= 0; a-- {
		l.strides[a] = stride
		stride *= max(dims[a], 1)
	}
	return l
}

func sizeOf(dims []int) int {
	size := 1
	for _, length := range dims {
		size *= length
	}
	return size
}

// overflows reports whether the lengths multiply to more than an int holds, even if one of them is 0.
func overflows(dims []int) bool {
	size := uint(1)
	for _, length := range dims {
		var high uint
		if high, size = bits.Mul(size, uint(max(length, 1))); high != 0 || size > math.MaxInt {
			return true
		}
	}
	return false
}

// extent gives the number of places from the first element to the last.
func (l layout) extent() int {
	extent := 1
	for a, length := range l.dims {
		if length == 0 {
			return 0
		}
		extent += (length - 1) * l.strides[a]
	}
	return extent
}

// hasGaps reports whether there are other elements between its own.
func (l layout) hasGaps() bool { return l.extent() != sizeOf(l.dims) }

// isCompact reports whether the elements fill the start of the array, in row-major order.
func (l layout) isCompact() bool {
	stride := 1
	for a, length := range slices.Backward(l.dims) {
		if length > 1 && l.strides[a] != stride {
			return false
		}
		stride *= length
	}
	return l.offset == 0
}

// reshaped gives the same elements in the same order under other lengths, if strides can describe that.
func (l layout) reshaped(dims []int) (layout, bool) {
	to := rowMajor(dims...)
	if to.offset = l.offset; sizeOf(dims) <= 1 {
		return to, true
	}
	// From the last axis on, `left` elements at `stride` remain of the old axes taken so far.
	old, left, stride := len(l.dims)-1, 1, 1
	for a := len(dims) - 1; a >= 0; a-- {
		for ; left%dims[a] != 0; old-- {
			if left == 1 {
				stride = l.strides[old]
			} else if l.dims[old] > 1 && l.strides[old] != left*stride {
				return layout{}, false
			}
			left *= l.dims[old]
		}
		to.strides[a] = stride
		left, stride = left/dims[a], stride*dims[a]
	}
	return to, true
}

// ranged gives positions [low, high) along an axis.
func (l layout) ranged(axis, low, high int) layout {
	l.dims = withLength(l.dims, axis, high-low)
	if l.offset += low * l.strides[axis]; sizeOf(l.dims) == 0 {
		l.offset = 0
	}
	return l
}

// strideIn gives the step along an axis of a shape that the layout is broadcast to.
func (l layout) strideIn(dims []int, axis int) int {
	if own := axis + len(l.dims) - len(dims); own >= 0 && l.dims[own] != 1 {
		return l.strides[own]
	}
	return 0
}

// broadcast gives the shape that both stretch to. Last axes are matched, and a length of 1 stretches to any other.
func broadcast(a, b []int) ([]int, bool) {
	if slices.Equal(a, b) {
		return a, true
	}
	if len(a) < len(b) {
		a, b = b, a
	}
	both := slices.Clone(a)
	for k, length := range b {
		if at := &both[k+len(a)-len(b)]; *at == 1 {
			*at = length
		} else if length != 1 && length != *at {
			return nil, false
		}
	}
	return both, true
}

// stretchesTo reports whether dims can be broadcast to exactly the other shape.
func stretchesTo(dims, other []int) bool {
	for a, length := range dims {
		if at := a + len(other) - len(dims); length != 1 && (at < 0 || length != other[at]) {
			return false
		}
	}
	return true
}

func withLength(dims []int, axis, length int) []int {
	dims = slices.Clone(dims)
	dims[axis] = length
	return dims
}

func without(values []int, axis int) []int { return slices.Concat(values[:axis], values[axis+1:]) }
