package main

import (
	"context"
	_ "embed"
	"runtime/debug"
	"slices"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/cabi"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

//go:embed kernels.cl
var mainSource string

// A trial sets up contenders that are measured together, and gives one or more rows.
type trial struct {
	name  string // what -run matches
	title string
	cpu   target
	gpu   target
	setUp func(*bench) []row
}

// A row compares gocl with the others; any of those may be nil.
type row struct {
	variant               string // tells apart the rows of one trial
	gocl, plain, pyopencl *contender
	references            []*contender // gocl at other work; the row should keep up with the fastest
}

// bench is what trials share: one device, opened by each contender in its own way.
type bench struct {
	device   *gocl.Device
	plain    *plain.Device
	c        *cabi.Device // only in the sweep
	python   *python      // nil where PyOpenCL is not installed
	source   string
	program  *gocl.Program
	baseline *plain.Program
	// cancellable is a context that could be cancelled, as a server's can.
	cancellable context.Context
	shrink      int // divides the main table's sizes
	cleanups    []func()
}

// setUpError carries an error from a trial's set-up, which would otherwise be half error handling.
type setUpError struct{ error }

func check(err error) {
	if err != nil {
		panic(setUpError{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// catch, deferred, turns what check threw back into an error.
func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case setUpError:
		*err = thrown.error
	default:
		panic(thrown)
	}
}

// keep closes an object when the trial ends.
func keep[T interface{ Close() error }](b *bench, object T) T {
	b.cleanups = append(b.cleanups, func() { _ = object.Close() })
	return object
}

func (b *bench) kernel(name string) *gocl.Kernel { return keep(b, must(b.program.Kernel(name))) }

// scaled is a size of the main table.
func (b *bench) scaled(n int) int { return max(n/b.shrink, min(n, 4)) }

func (b *bench) cleanUp() {
	for _, cleanup := range slices.Backward(b.cleanups) {
		cleanup()
	}
	b.cleanups = nil
	debug.FreeOSMemory()
}

// run measures one trial and leaves nothing of it behind.
func (b *bench) run(t trial, budget time.Duration) (results []result, err error) {
	b.cleanups = []func(){b.plain.Scope()}
	defer b.cleanUp()
	defer catch(&err)
	rows := t.setUp(b)
	check(b.plain.Err())
	var contenders []*contender
	for _, r := range rows {
		for _, c := range append([]*contender{r.plain, r.gocl, r.pyopencl}, r.references...) {
			if c != nil && !slices.Contains(contenders, c) {
				contenders = append(contenders, c)
			}
		}
	}
	check(measure(contenders, budget))
	goal := t.gpu
	if b.device.Info().Type&gocl.CPU != 0 {
		goal = t.cpu
	}
	for _, r := range rows {
		results = append(results, newResult(t, r, goal))
	}
	return results, nil
}
