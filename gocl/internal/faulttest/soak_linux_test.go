package faulttest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

const callers = 8

type footprint struct {
	process.Usage
	Handles int64
	Heap    int64 // the bytes in use, in C and Go
}

// measure reads the footprint once cleanups have stopped freeing handles.
func measure(t *testing.T, device *gocl.Device) footprint {
	now := footprint{Handles: -1}
	for last := int64(-2); now.Handles != last; {
		debug.FreeOSMemory()
		time.Sleep(20 * time.Millisecond)
		last, now.Handles = now.Handles, 0
		for _, n := range driver.handles() {
			now.Handles += n
		}
	}
	must(device.Query("CL_PLATFORM_NAME")) // has the driver look at malloc
	var goHeap runtime.MemStats
	runtime.ReadMemStats(&goHeap)
	now.Heap = driver.heap.Load() + int64(goHeap.HeapAlloc)
	now.Usage = process.Measure(t)
	return now
}

// soak makes total calls. The first warmUp of them fill pools and caches; the rest must add next to nothing,
// beside the new kernels among them.
func soak(t *testing.T, device *gocl.Device, warmUp, total, newKernels int, call func(i int) error) {
	const rounds = 4
	var warm, now footprint
	first := 0
	for round := range rounds + 1 {
		end := warmUp + (total-warmUp)*round/rounds
		var done sync.WaitGroup
		for caller := range callers {
			done.Go(func() {
				for i := first + caller; i < end && !t.Failed(); i += callers {
					if err := call(i); err != nil {
						t.Errorf("call %d: %v", i, err)
					}
				}
			})
		}
		done.Wait()
		first, now = end, measure(t, device)
		t.Logf("after %7d: heap %d KiB, resident %d MiB, %d handles, %d threads, %d files",
			end, now.Heap>>10, now.Resident>>20, now.Handles, now.Threads, now.Files)
		if round == 0 {
			warm = now
		}
	}
	// Later rounds may reach a higher peak of calls at once, which leaves a few more threads and pooled objects.
	// PoCL 3.1 never unloads a kernel: a plain C program grows by these amounts too.
	heapLimit := warm.Heap + warm.Heap/50 + int64(newKernels)*(4<<10)
	const untrimmed = 48 << 20 // free pages that the heap holds between trims
	residentLimit := warm.Resident + untrimmed + int64(newKernels)*(20<<10)
	if now.Heap > heapLimit || now.Resident > residentLimit || now.Handles > warm.Handles+8*callers ||
		now.Threads > warm.Threads+callers+runtime.NumCPU() || now.Files > warm.Files {
		t.Errorf("grew from %+v to %+v", warm, now)
	}
}

func TestSoakMixedCalls(t *testing.T) {
	total := 10_000
	if *long {
		total = 1_000_000
	}
	ops := slices.Concat(quickOperations, levelOneOperations, []operation{
		{"refused", func(r rig, _ int32) error {
			if r.add.Run(r.ctx, gocl.Over(small), ramp(0, small), "text", gocl.Null) == nil {
				return errWrong
			}
			return nil
		}},
		{"canceled", func(r rig, k int32) error {
			var cancel func()
			r.ctx, cancel = context.WithTimeout(r.ctx, time.Duration(k%100)*time.Microsecond)
			defer cancel()
			if err := addSlices(r, k, small); !errors.Is(err, context.DeadlineExceeded) {
				return err
			}
			return nil
		}},
	})
	onDrivers(t, cpuAndGPU, func() {
		r := must(openRig(t.Context()))
		soak(t, r.device, total/5, total, 0, func(i int) error {
			op := ops[i%len(ops)]
			if err := op.run(r, int32(i)); err != nil {
				return fmt.Errorf("%s: %w", op.name, err)
			}
			return nil
		})
	})
}

func TestSoakDistinctSources(t *testing.T) {
	// Every source is new to gocl. A compilation takes long, so most differ from another only in a comment.
	warmUp, total, perCompilation := 150, 200, 200
	if *long {
		warmUp, total, perCompilation = 2000, 10_000, 10
	}
	if *long && !process.IsChild() {
		t.Setenv("POCL_CACHE_DIR", t.TempDir())
	}
	onDrivers(t, cpu, func() {
		r := rig{ctx: t.Context(), device: must(gocl.Open())}
		soak(t, r.device, warmUp, total, (total-warmUp)/perCompilation, func(i int) error {
			k := int32(i / perCompilation)
			source := fmt.Sprintf("%s constant int unused = %d; // %d", addSource, k, i)
			// Execute has a second cache, which takes too long to fill in the quick form.
			if *long && i%2 == 0 {
				got, err := gocl.ExecuteAs[int32](source, "add", gocl.Best, gocl.Best, ramp(0, small), k)
				return isRamp(err, got, k)
			}
			return with(r.device.Build(r.ctx, source))(func(program *gocl.Program) error { return addWith(r, program, k) })
		})
		if builds := gocl.Stats().Builds; builds != int64(total) {
			t.Errorf("%d builds, want %d", builds, total)
		}
	})
}
