package main

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/clblast"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// A trial sets up contenders that are measured together, and gives one or more rows.
type trial struct {
	name     string // what -run matches
	title    string
	cpu, gpu target // set on PoCL with two cores, and on an H100
	setUp    func(*bench) []row
}

// A row compares gocl with others.
type row struct {
	variant    string // tells apart the rows of one trial
	gocl       *contender
	peers      []*contender // others at the same work; nil for one that is missing
	references []*contender // gocl at other work; the row should keep up with the fastest
	grownFrom  string       // the earlier trial to compare with, in a row about growth
}

func versus(gocl *contender, peers ...*contender) row { return row{gocl: gocl, peers: peers} }

func (r row) beside(references ...*contender) []row {
	r.references = references
	return []row{r}
}

// bench is what trials share: one device, opened by each contender in its own way.
type bench struct {
	settings
	stderr   io.Writer
	device   *gocl.Device
	source   string
	program  *gocl.Program
	plain    *plain.Device
	baseline *plain.Program
	peer     *python
	blas     *clblast.Library // nil where it is missing
	cleanups []func()
}

var background = context.Background()

// cancellable is a context that could be cancelled, as a server's can.
var cancellable, _ = context.WithCancelCause(background)

// check panics, as all of this program does on failure, since it would otherwise be half error handling.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// try turns a panic back into an error.
func try(work func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	work()
	return nil
}

// open opens the device, or opens it anew.
func (b *bench) open() {
	if b.device != nil {
		b.device.Close()
	}
	b.device, b.program = must(gocl.Open()), nil
}

func (b *bench) onCPU() bool { return b.device.Info().Type&gocl.CPU != 0 }

func byDevice[T any](b *bench, cpu, gpu T) T {
	if b.onCPU() {
		return cpu
	}
	return gpu
}

func (b *bench) scaled(n int) int { return max(n/b.shrink, min(n, 12)) }

func (b *bench) kernel(name string) *gocl.Kernel { return keep(b, must(b.program.Kernel(name))) }

// keep closes an object when the trial ends.
func keep[T io.Closer](b *bench, object T) T {
	b.cleanups = append(b.cleanups, func() { _ = object.Close() })
	return object
}

func (b *bench) cleanUp() {
	for _, cleanup := range slices.Backward(b.cleanups) {
		_ = try(cleanup)
	}
	b.cleanups = nil
}

// runTrial measures one trial and leaves nothing of it behind.
func (b *bench) runTrial(t trial, earlier []result) (results []result) {
	defer debug.FreeOSMemory()
	defer b.cleanUp()
	if b.source != "" && b.program == nil {
		b.program = must(b.device.Build(background, b.source))
	}
	if b.plain != nil {
		b.cleanups = append(b.cleanups, b.plain.Scope())
	}
	rows := t.setUp(b)
	var contenders []*contender
	for _, r := range rows {
		for _, c := range slices.Concat([]*contender{r.gocl}, r.peers, r.references) {
			if c != nil && !slices.Contains(contenders, c) {
				contenders = append(contenders, c)
			}
		}
	}
	measure(contenders, b.time)
	for _, c := range contenders {
		if c.err != nil && slices.ContainsFunc(rows, func(r row) bool { return r.gocl == c }) {
			panic(fmt.Errorf("%s: %w", c.name, c.err))
		} else if c.err != nil {
			fmt.Fprintf(b.stderr, "bench: %s: %s: %v\n", t.name, c.name, c.err)
		}
	}
	for _, r := range rows {
		results = append(results, newResult(t, r, byDevice(b, t.cpu, t.gpu), earlier))
	}
	return results
}
