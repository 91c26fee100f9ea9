package algo

import "slices"

// commonShape gives the shape that the arrays among vars broadcast to.
func (j *job) commonShape(vars []variable) (dims []int) {
	for k, v := range vars {
		if !v.moves() {
			continue
		}
		both, ok := broadcast(dims, v.dims)
		if !ok {
			other := vars[slices.IndexFunc(vars[:k], func(other variable) bool {
				_, ok := broadcast(other.dims, v.dims)
				return other.moves() && !ok
			})]
			j.refuseShapes(v.name, v.dims, other.name, other.dims)
			return nil
		}
		if dims = both; overflows(dims) {
			j.refuse("the shape %v has more elements than an int can count", dims)
			return nil
		}
	}
	return dims
}

// wantBroadcast checks that each array of e stretches to the shape of the named one.
func (j *job) wantBroadcast(e expression, name string, dims []int) {
	for _, v := range e.vars {
		if v.moves() && !stretchesTo(v.dims, dims) {
			j.refuseShapes(v.name, v.dims, name, dims)
		}
	}
}

func (j *job) refuseShapes(name string, dims []int, other string, its []int) {
	if len(dims) == 1 && len(its) == 1 {
		j.refuse("%s has %d elements, want %d like %s: the shapes %v and %v do not fit", name, dims[0], its[0], other, dims, its)
	}
	j.refuse("%s has the shape %v, which does not fit the shape %v of %s", name, dims, its, other)
}

// fit gives o in the first of the shapes. A tensor must have one of them, and a plain array as many elements.
func (j *job) fit(name string, o operand, shapes ...[]int) operand {
	dims := shapes[0]
	switch {
	case j.err != nil || slices.Equal(o.dims, dims):
	case o.isTensor && !slices.ContainsFunc(shapes, func(dims []int) bool { return slices.Equal(o.dims, dims) }):
		j.refuse("%s has the shape %v, want %v", name, o.dims, dims)
	case o.n != sizeOf(dims) || overflows(dims):
		j.refuse("%s has %d elements, want %d: the shapes %v and %v do not fit", name, o.n, sizeOf(dims), o.dims, dims)
	default:
		o.layout, _ = o.reshaped(dims)
	}
	return o
}

// wantApart checks that two destinations have no element in common.
func (j *job) wantApart(names string, a, b operand) {
	if j.err == nil && a.overlaps(b) && !a.interleavesWith(b) {
		j.refuse("%s overlap", names)
	}
}

// single checks the array that takes a result of one element, and gives it with no axes.
func (j *job) single(name string, v any) operand {
	o := j.operand(name, v)
	o.isTensor = false
	return j.fit(name, o, nil)
}

// axis checks an axis of a shape, and gives it counted from the start.
func (j *job) axis(dims []int, axis int) int {
	a, ok := axisOf(dims, axis)
	if !ok {
		j.refuse("the shape %v has no axis %d", dims, axis)
	}
	return a
}

// lastLength gives the length of o's rows.
func lastLength(o operand) int {
	if len(o.dims) == 0 {
		return 1
	}
	return o.dims[len(o.dims)-1]
}
