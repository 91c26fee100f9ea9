package algo

import (
	"cmp"
	"slices"
)

// An axis is one of a kernel's loops.
type axis struct {
	length  int
	target  int   // the stride of the array that the kernel writes
	strides []int // of each of the expression's variables
}

func (a axis) targetStride() int { return a.target }

// weight is greater for an axis that takes longer steps through what is read.
func (a axis) weight() (sum int) {
	for _, stride := range a.strides {
		sum += stride
	}
	return sum
}

// continues reports whether each array steps along a just as it would beyond the end of inner.
func (a axis) continues(inner axis) bool {
	return a.target == inner.target*inner.length &&
		slices.EqualFunc(a.strides, inner.strides, func(own, its int) bool { return own == its*inner.length })
}

// A space is a kernel's loops, from the outermost in. The last runs along a row, and the others number the rows.
type space []axis

// spaceOf gives the loops over e's shape. target is broadcast like the variables, and may be the zero layout.
func spaceOf(e expression, target layout) space {
	s, all := make(space, len(e.dims), len(e.dims)+1), make([]int, 0, len(e.dims)*len(e.vars))
	for a, length := range e.dims {
		for k := range e.vars {
			all = append(all, e.vars[k].strideIn(e.dims, a))
		}
		s[a] = axis{length, target.strideIn(e.dims, a), all[a*len(e.vars):]}
	}
	return s
}

func (s space) size() int {
	size := 1
	for _, a := range s {
		size *= a.length
	}
	return size
}

func (s space) rows() space { return s[:len(s)-1] }
func (s space) last() axis  { return s[len(s)-1] }

// merged joins neighbours that can be one loop, and drops loops that run once. It reuses s.
func (s space) merged() space {
	if s.size() == 0 {
		return space{{0, 1, slices.Repeat([]int{1}, len(s[0].strides))}}
	}
	merged := s[:0]
	for _, a := range s {
		if last := len(merged) - 1; last >= 0 && a.length != 1 && merged[last].continues(a) {
			a.length *= merged[last].length
			merged[last] = a
		} else if a.length != 1 {
			merged = append(merged, a)
		}
	}
	return merged
}

// sortedBy puts the axis with the least key innermost. It reuses s.
func (s space) sortedBy(key func(axis) int) space {
	slices.SortStableFunc(s, func(a, b axis) int { return cmp.Compare(key(b), key(a)) })
	return s
}

// withRow gives a space of no axes one of length 1. Its strides are those of flat arrays, whose kernel it so shares.
func (s space) withRow(variables int) space {
	if len(s) > 0 {
		return s
	}
	return space{{1, 1, slices.Repeat([]int{1}, variables)}}
}

// crossing gives an axis of the rows along which some array lies in memory, or -1 if all lie along the last.
func (s space) crossing() int {
	for k, across := range s.last().strides {
		if a := slices.IndexFunc(s.rows(), func(a axis) bool { return a.strides[k] == 1 }); a >= 0 && across > 1 {
			return a
		}
	}
	return -1
}

// moved gives s with the axis at `from` placed at `to`. It reuses s.
func (s space) moved(from, to int) space {
	a := s[from]
	return slices.Insert(slices.Delete(s, from, from+1), to, a)
}
