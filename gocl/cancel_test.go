package gocl_test

import (
	"context"
	"io/fs"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gocl/gocl/gocl"
)

// longRounds finds how many rounds keep the dawdle kernel busy for a good part of a second.
func longRounds(t *testing.T, k *gocl.Kernel, grid gocl.Grid, out any) []uint32 {
	rounds := uint32(1)
	// One slow run may be a compilation or a busy machine.
	for slow := 0; slow < 3; {
		start := time.Now()
		mustDo(t, k.Run(ctx, grid, []uint32{rounds}, out))
		if slow++; time.Since(start) < 40*time.Millisecond {
			slow, rounds = 0, rounds*2
		}
	}
	return []uint32{rounds * 12}
}

// cancelledOnLaunch gives a context that ends once the device has begun one more launch.
func cancelledOnLaunch(d *gocl.Device) context.Context {
	c, cancel := context.WithCancel(ctx)
	go func(before int64) {
		for d.Stats().Launches == before {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}(d.Stats().Launches)
	return c
}

func TestNothingWritesTheCallersMemoryAfterCancellation(t *testing.T) {
	const n = 1 << 18
	d := ownDevice(t)
	k, out, gate := kernelOn(t, d, common, "dawdle"), make([]uint32, n), must(gocl.NewBuffer[uint32](d, 1))
	rounds := longRounds(t, k, gocl.Over(n), out)
	for _, wasQuick := range []bool{false, true} {
		if wasQuick { // so a CPU device writes the slice in place
			mustDo(t, gate.Fill(ctx, 0))
			mustDo(t, k.Run(ctx, gocl.Over(n), gate, out))
		}
		mustDo(t, gate.Write(ctx, rounds))
		wantKind(t, k.Run(cancelledOnLaunch(d), gocl.Over(n), gate, out), context.Canceled)
		clear(out)
		runtime.GC()
		contents(t, gate) // waits for the abandoned kernel, which uses it
		wantSame(t, out, make([]uint32, n))
	}
}

func TestAKernelThatOutlastedACancellationIsNotTrustedAgain(t *testing.T) {
	const n = 1 << 18
	d := ownDevice(t)
	k, out, gate := kernelOn(t, d, common, "dawdle"), make([]uint32, n), must(gocl.NewBuffer[uint32](d, 1))
	rounds := longRounds(t, k, gocl.Over(n), out)
	mustDo(t, k.Run(ctx, gocl.Over(n), gate, out))
	mustDo(t, gate.Write(ctx, rounds))
	wantKind(t, k.Run(cancelledOnLaunch(d), gocl.Over(n), gate, out), context.Canceled)
	contents(t, gate)
	clear(out)
	wantKind(t, k.Run(cancelledOnLaunch(d), gocl.Over(n), gate, out), context.Canceled)
	wantSame(t, out, make([]uint32, n)) // in place, the call would have waited for the kernel to fill it
	contents(t, gate)
}

func TestACancelledKernelCannotOverwriteLaterWork(t *testing.T) {
	const n = 1 << 18
	d := ownDevice(t)
	k, b := kernelOn(t, d, common, "dawdle"), must(gocl.NewBuffer[uint32](d, n))
	rounds := longRounds(t, k, gocl.Over(n), b)
	wantKind(t, k.Run(cancelledOnLaunch(d), gocl.Over(n), rounds, b), context.Canceled)
	mustDo(t, b.Fill(ctx, 2))
	mustDo(t, k.Run(ctx, gocl.Over(n), rounds, make([]uint32, n))) // outlasts the cancelled one
	wantSame(t, contents(t, b), slices.Repeat([]uint32{2}, n))
}

func TestWorkThatHasNotStartedNeverStarts(t *testing.T) {
	const n = 1 << 20 // enough work-groups to fill any device
	d := ownDevice(t)
	slow, increment := kernelOn(t, d, common, "dawdle"), kernelOn(t, d, common, "increment")
	busy, counter := must(gocl.NewBuffer[uint32](d, n)), must(gocl.NewBuffer[float32](d, 1))
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	wantKind(t, increment.Run(cancelled, gocl.Task(), counter), context.Canceled)
	wantKind(t, counter.Fill(cancelled, 5), context.Canceled)
	wantKind(t, errorOf(d.Build(cancelled, common)), context.Canceled)

	wantSame(t, contents(t, counter), []float32{0})

	// Behind a long kernel of the same call, and then of another.
	rounds := longRounds(t, slow, gocl.Over(n), busy)
	wantKind(t, d.Do(cancelledOnLaunch(d), slow.Call(gocl.Over(n), rounds, busy), increment.Call(gocl.Task(), counter)), context.Canceled)
	time.Sleep(20 * time.Millisecond)
	brief, cancel := context.WithTimeout(ctx, 5*time.Millisecond)
	defer cancel()
	wantKind(t, increment.Run(brief, gocl.Task(), counter), context.DeadlineExceeded)
	contents(t, busy)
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
