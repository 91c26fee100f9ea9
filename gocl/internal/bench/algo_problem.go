package main

import (
	"math"
	"slices"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

// A problem is a row of package algo: one contender's arrays, and what each contender does.
type problem struct {
	*bench
	onHost bool    // its arrays are slices, not buffers
	inputs [][]int // the shapes of x and y
	shape  []int   // of the result, or of the part of it that is checked
	picks  []int   // how many indices there are to gather or scatter by, their step, and among how many
	spoil  func()  // makes the result wrong
	read   func(at int) float64

	numPy, pyTorch  string // expressions over x, y, picks and out, an array of the result's shape
	call            func() error
	inGo, inCLBlast func()
	right           func(at int, got float64) bool
}

// An array is a buffer or a slice, as it is and with its shape.
type array[T algo.Number] struct {
	flat   algo.Array[T]
	shaped algo.Tensor[T]
	buffer *gocl.Buffer[T]
	slice  []T
}

func (p *problem) newArray[T algo.Number](shape ...int) (a array[T]) {
	if p.onHost {
		a.slice = make([]T, product(shape))
		a.flat = algo.SliceOn(p.device, a.slice)
	} else {
		a.buffer = keep(p.bench, must(gocl.NewBuffer[T](p.device, product(shape))))
		a.flat = a.buffer
	}
	a.shaped = algo.Shape(a.flat, shape...)
	return a
}

// input makes x, and the next time y.
func (p *problem) input[T element](shape ...int) array[T] {
	a := p.newArray[T](shape...)
	fillWithNoise(a.flat, len(p.inputs))
	p.inputs = append(p.inputs, shape)
	return a
}

// output makes the array that is judged. Spoiled, it holds its own indices.
func (p *problem) output[T algo.Number](shape ...int) array[T] {
	a, one := p.newArray[T](shape...), make([]T, 1)
	p.shape, p.spoil = shape, func() { check(algo.Map(background, a.flat, "i", nil)) }
	p.read = func(at int) float64 {
		if p.onHost {
			return float64(a.slice[at])
		}
		check(algo.Shape(a.flat, -1).Range(0, at, at+1).Read(background, one))
		return float64(one[0])
	}
	p.spoil() // the pool may have left a right result there
	return a
}

// number is output for a result that a call returns.
func (p *problem) number[T algo.Number]() *T {
	n := new(T)
	p.spoil, p.read = func() { *n = T(math.MaxInt8) }, func(int) float64 { return float64(*n) }
	return n
}

func (p *problem) solve(numPy, pyTorch string, call func() error, right func(at int, got float64) bool) {
	p.numPy, p.pyTorch, p.call, p.right = numPy, pyTorch, call, right
}

func (p *problem) verify() {
	p.judge(func(positions []int) []float64 { return mapped(positions, p.read) })
}

func (p *problem) inGocl(name string) *contender {
	call := func() { check(p.call()) }
	return calling(name, call, func() { p.spoil(); call(); p.verify() })
}

// slowCall is how long a peer may take and still be repeated.
const slowCall = 200 * time.Millisecond

func (p *problem) asPeer(name string, call func()) *contender {
	c := calling(name, call, p.verify)
	c.slow = slowCall
	return c
}

// row sets gocl against NumPy and PyTorch. Beside a GPU NumPy is no rival and would take most of the run, so it
// has fewer samples, and sits out inputs that take it seconds to make.
func (p *problem) row() row {
	r := versus(p.inGocl("gocl"))
	huge := !p.onCPU() && slices.ContainsFunc(p.inputs, func(shape []int) bool { return product(shape) > 60*mi })
	for library, expr := range map[string]string{"NumPy": either(huge, "", p.numPy), "PyTorch": p.pyTorch} {
		if expr != "" && p.peer.versions[library] != "" {
			c := p.inPython(library, "evaluate", expr, p.inputs, p.shape, p.picks)
			c.slow = either(library == "NumPy", byDevice(p.bench, slowCall, slowCall/10), 0)
			c.verify = func() {
				p.judge(func(positions []int) []float64 { return p.peer.ask[[]float64]("inspect", library, positions) })
			}
			r.peers = append(r.peers, c)
		}
	}
	return r
}
