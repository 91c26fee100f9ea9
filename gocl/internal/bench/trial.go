package main

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"slices"

	"github.com/samber/lo"

	"github.com/gocl/gocl/gocl"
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
	length     int    // tells apart rows of one title
	gocl       *contender
	peers      []*contender // others at the same work
	references []*contender // gocl at other work; the row should keep up with the fastest
	grownFrom  string       // the earlier trial to compare with, in a row about growth
}

// versus leaves out peers that are missing.
func versus(gocl *contender, peers ...*contender) row {
	return row{gocl: gocl, peers: lo.Compact(peers)}
}

func (r row) beside(references ...*contender) []row { r.references = references; return []row{r} }

// bench is what trials share: one device, opened by each contender in its own way.
type bench struct {
	settings
	stderr   io.Writer
	device   *gocl.Device
	source   string
	program  *gocl.Program
	plain    *plain.Device
	baseline *plain.Program
	peer     python
	blas     plain.Multiplier // nil where CLBlast is missing
	cleanups []func()
}

var background = context.Background()

// cancellable is a context that could be cancelled, as a server's can.
var cancellable, _ = context.WithCancelCause(background)

func (b *bench) onCPU() bool { return b.device.Info().Type&gocl.CPU != 0 }

func byDevice[T any](b *bench, cpu, gpu T) T { return either(b.onCPU(), cpu, gpu) }

func (b *bench) scaled(n int) int { return max(n/b.shrink, min(n, 12)) }

func (b *bench) kernel(name string) *gocl.Kernel { return keep(b, must(b.program.Kernel(name))) }

// later runs cleanup when the trial ends, or outside a trial, when the run does.
func (b *bench) later(cleanup func()) { b.cleanups = append(b.cleanups, cleanup) }

func keep[T io.Closer](b *bench, object T) T {
	b.later(func() { _ = object.Close() })
	return object
}

// cleanUp undoes all but the first kept things.
func (b *bench) cleanUp(kept int) {
	for _, cleanup := range slices.Backward(b.cleanups[kept:]) {
		_ = try(cleanup)
	}
	b.cleanups = slices.Delete(b.cleanups, kept, len(b.cleanups))
}

// runTrial measures one trial and leaves nothing of it behind.
func (b *bench) runTrial(t trial, earlier []result) []result {
	defer debug.FreeOSMemory()
	defer b.cleanUp(len(b.cleanups))
	if b.source != "" && b.program == nil {
		b.program = must(b.device.Build(background, b.source))
	}
	rows := t.setUp(b)
	contenders := lo.Uniq(lo.FlatMap(rows, func(r row, _ int) []*contender { return slices.Concat([]*contender{r.gocl}, r.peers, r.references) }))
	measure(contenders, b.time)
	for _, c := range contenders {
		if c.err != nil && slices.ContainsFunc(rows, func(r row) bool { return r.gocl == c }) {
			panic(fmt.Errorf("%s: %w", c.name, c.err))
		} else if c.err != nil {
			fmt.Fprintf(b.stderr, "bench: %s: %s: %v\n", t.name, c.name, c.err)
		}
	}
	return mapped(rows, func(r row) result { return newResult(t, r, byDevice(b, t.cpu, t.gpu), earlier) })
}
