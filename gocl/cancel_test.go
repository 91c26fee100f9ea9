package gocl_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/gocl/gocl/gocl"
)

// The orderings of cancellation are tested in internal/faulttest and in the engine. These tests run on any device,
// and hold wherever the cancellation falls.

// cancelledAfter gives a context that ends once the device has begun so many more launches.
func cancelledAfter(t *testing.T, d *gocl.Device, launches int64) context.Context {
	c, cancel := context.WithCancel(t.Context())
	go func(until int64) {
		for d.Stats().Launches < until && c.Err() == nil {
			runtime.Gosched()
		}
		cancel()
	}(d.Stats().Launches + launches)
	return c
}

func TestNothingWritesTheCallersMemoryAfterCancellation(t *testing.T) {
	d := ownDevice(t)
	k, rounds := kernelOn(t, d, common, "dawdle"), must(gocl.BufferOf(d, []uint32{3}))
	for _, n := range []int{5, 70_001, 300_000} {
		out := make([]uint32, n)
		for range 4 {
			if err := k.Run(cancelledAfter(t, d, 1), gocl.Over(n), rounds, out); err != nil {
				wantKind(t, err, context.Canceled)
			} else if slices.Contains(out, 0) {
				t.Error("a call that succeeded lacks some of its result")
			}
			clear(out)
			runtime.GC()
			contents(t, rounds) // waits for the abandoned kernel, which uses it
			wantSame(t, out, make([]uint32, n))
		}
	}
}

func TestDoSaysHowManyCommandsRan(t *testing.T) {
	d := ownDevice(t)
	counter, ran := must(gocl.NewBuffer[float32](d, 1)), 0
	steps := slices.Repeat([]gocl.Command{kernelOn(t, d, common, "increment").Call(gocl.Task(), counter)}, 500)
	for _, launches := range []int64{0, 1, 2, 200} {
		var stopped *gocl.CommandError
		if err := d.Do(cancelledAfter(t, d, launches), steps...); errors.As(err, &stopped) {
			wantKind(t, err, context.Canceled)
			wantError(t, err, fmt.Sprint(stopped.Index, " of 500 commands ran"))
			ran += stopped.Index
		} else {
			mustDo(t, err)
			ran += len(steps)
		}
		wantSame(t, contents(t, counter), []float32{float32(ran)})
	}
}

func TestACancelledContextStartsNothing(t *testing.T) {
	d := device(t)
	counter := must(gocl.NewBuffer[float32](d, 1))
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	wantKind(t, kernel(t, common, "increment").Run(cancelled, gocl.Task(), counter), context.Canceled)
	wantKind(t, counter.Fill(cancelled, 5), context.Canceled)
	wantKind(t, errorOf(d.Build(cancelled, common)), context.Canceled)
	wantSame(t, contents(t, counter), []float32{0})
}

// stuckFS opens nothing until it is let go.
type stuckFS struct {
	fs.FS
	reached, letGo chan struct{}
}

func (s stuckFS) Open(name string) (fs.File, error) {
	close(s.reached)
	<-s.letGo
	return s.FS.Open(name)
}

func TestACancelledBuildReturnsWhileTheBuildGoesOn(t *testing.T) {
	files := stuckFS{fstest.MapFS{"k.cl": {Data: []byte(common)}}, make(chan struct{}), make(chan struct{})}
	defer close(files.letGo)
	c, cancel := context.WithCancel(ctx)
	go func() {
		<-files.reached
		cancel()
	}()
	wantKind(t, errorOf(device(t).BuildFS(c, files, "k.cl")), context.Canceled)
	must(device(t).Build(ctx, common))
}

func TestACancellableRunGivesTheSameResult(t *testing.T) {
	c, cancel := context.WithCancel(ctx)
	defer cancel()
	d := ownDevice(t)
	k := kernelOn(t, d, common, "square")
	for _, n := range routeSizes {
		for range 3 {
			in, out := random(n), make([]float32, n)
			mustDo(t, k.Run(c, gocl.Over(n), in, gocl.Out(out)))
			wantSame(t, out, squaresOf(in))
		}
	}
}
