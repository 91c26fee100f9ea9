package algo

import (
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"testing"
)

// Most layouts cost a build, so by default a few stand for all.
var randomViews = flag.Int("views", 0, "more cases for each test of tensors, with random shapes and layouts")

// A view is a tensor with what plain Go needs to check it.
type view[T Number] struct {
	Tensor[T]
	dims    []int
	array   Array[T]
	backing []T   // what array should hold
	places  []int // of each element in it
}

// positions gives each position of a shape, in row-major order.
func positions(dims []int) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		at := make([]int, len(dims))
		for i := 0; i < sizeOf(dims) && yield(i, at); i++ {
			for a := len(at) - 1; a >= 0; a-- {
				if at[a]++; at[a] < dims[a] {
					break
				}
				at[a] = 0
			}
		}
	}
}

// indexIn gives the row-major number of a position, which is broadcast to dims.
func indexIn(dims, at []int) (i int) {
	for a, length := range dims {
		i = i*length + min(at[a+len(at)-len(dims)], length-1)
	}
	return i
}

// A form says how a view lies in its array.
type form struct {
	order  []int // the axes from the slowest in memory; nil is row-major
	margin int   // elements left out before and after each axis
	onHost bool
}

func (f form) fittedTo(dims []int) form {
	if len(f.order) != len(dims) {
		f.order = nil
	}
	return f
}

func randomForm(random *rand.Rand, axes int) form {
	return form{random.Perm(axes), random.IntN(3) / 2, random.IntN(3) == 0}
}

func viewOf[T Number](t *testing.T, f form, dims []int, fill func(n int) []T) view[T] {
	order, stored, back := f.fittedTo(dims).order, make([]int, len(dims)), make([]int, len(dims))
	for k := range dims {
		a := k
		if order != nil {
			a = order[k]
		}
		stored[k], back[a] = dims[a]+2*f.margin, k
	}
	v := view[T]{dims: dims, backing: fill(sizeOf(stored))}
	if v.array = Slice(slices.Clone(v.backing)); !f.onHost {
		v.array = bufferOf(t, v.backing)
	}
	v.Tensor = Shape(v.array, stored...).Transpose(back...)
	for a, length := range dims {
		v.Tensor = v.Range(a, f.margin, f.margin+length)
	}
	in := make([]int, len(dims))
	for _, at := range positions(dims) {
		for a := range at {
			in[back[a]] = at[a] + f.margin
		}
		v.places = append(v.places, indexIn(stored, in))
	}
	return v
}

func (v view[T]) at(at []int) T         { return v.backing[v.places[indexIn(v.dims, at)]] }
func (v view[T]) set(at []int, value T) { v.backing[v.places[indexIn(v.dims, at)]] = value }

// verify also checks that the rest of the array is unchanged.
func (v view[T]) verify(t *testing.T) {
	t.Helper()
	wantContents(t, v.array, v.backing)
}

// along gives the elements along an axis through a position.
func (v view[T]) along(axis int, at []int) (line []T) {
	for k := range v.dims[axis] {
		line = append(line, v.at(withLength(at, axis, k)))
	}
	return line
}

// A viewCase is a shape with an axis, and the forms of a call's input and output.
type viewCase struct {
	dims     []int
	axis     int
	src, dst form
}

// forViews runs f on the cases, and on as many random ones as were asked for.
func forViews(t *testing.T, cases []viewCase, f func(*testing.T, viewCase)) {
	random := rand.New(rand.NewPCG(uint64(len(t.Name())), 3))
	for range *randomViews {
		dims := make([]int, 1+random.IntN(4))
		for a := range dims {
			dims[a] = []int{0, 1, 2, 3, 5, 9, 17, 33, 1, 2, 4, 7}[random.IntN(12)]
		}
		if long := 1 << random.IntN(18); sizeOf(dims) > 0 {
			dims[random.IntN(len(dims))] += random.IntN(long) / max(sizeOf(dims)/16, 1)
		}
		cases = append(cases, viewCase{dims, random.IntN(len(dims)), randomForm(random, len(dims)), randomForm(random, len(dims))})
	}
	forShapes(t, func(t *testing.T) {
		for _, c := range cases {
			if !simulated() || sizeOf(c.dims) < 70000 {
				t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) { f(t, c) })
			}
		}
	})
}

// alike gives a case for each shape. They share few kernels.
func alike(c viewCase, shapes ...[]int) (cases []viewCase) {
	for _, c.dims = range shapes {
		cases = append(cases, c)
	}
	return cases
}
