package faulttest

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
	"github.com/gocl/gocl/gocl/internal/process"
)

// The driver keeps this kernel on the device for as long as a test likes, so no test here depends on timing.
const heldSource = "kernel void held(global int* values) { values[get_global_id(0)] += 1; }"

// fillsTheDevice is a grid with work-groups for every core.
var fillsTheDevice = gocl.Over(1 << 16).Group(16)

func heldRig() (rig, *gocl.Kernel) {
	r := must(openRig(context.Background()))
	return r, must(r.device.BuildKernel(r.ctx, heldSource, "held"))
}

func awaitHeld(t *testing.T, n int64) {
	if !process.Eventually(func() bool { return driver.held.Load() >= n }) {
		t.Errorf("%d kernels reached the driver, want %d", driver.held.Load(), n)
	}
}

// endingWhenHeld holds kernels from now on, and gives a context that ends once the driver has one.
func endingWhenHeld(t *testing.T) context.Context {
	process.Eventually(func() bool { return driver.held.Load() == 0 })
	driver.hold.Store(1)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		awaitHeld(t, 1)
		cancel()
	}()
	return ctx
}

// endingSoon is for a call that can end in no other way while kernels are held.
func endingSoon(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	return ctx
}

func wantCancelled(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func wantAll(t *testing.T, b *buffer, want int32) {
	t.Helper()
	got := make([]int32, b.Len())
	must(0, b.Read(t.Context(), got))
	if slices.Min(got) != want || slices.Max(got) != want {
		t.Errorf("the buffer holds %d to %d, want %d", slices.Min(got), slices.Max(got), want)
	}
}

func TestNothingWritesAfterCancellationHoweverQuickTheKernelWas(t *testing.T) {
	onDrivers(t, cpuAndGPU, func() {
		r, held := heldRig()
		for _, n := range []int{small, 1 << 20} {
			values := make([]int32, n)
			for range 3 {
				must(0, held.Run(t.Context(), gocl.Over(n), values))
			}
			wantCancelled(t, held.Run(endingWhenHeld(t), gocl.Over(n), values))
			runtime.GC()
			driver.hold.Store(0)
			process.Eventually(func() bool { return r.device.Stats().AllocatedBytes <= r.device.Stats().PooledBytes })
			if slices.Min(values) != 3 || slices.Max(values) != 3 {
				t.Errorf("%d values are now %d to %d", n, slices.Min(values), slices.Max(values))
			}
		}
	})
}

func TestACancelledDoStopsAndLaterWorkComesAfterIt(t *testing.T) {
	onDrivers(t, cpuAndGPU, func() {
		r, held := heldRig()
		counts := must(gocl.NewBuffer[int32](r.device, small))
		steps := slices.Repeat([]gocl.Command{held.Call(gocl.Over(small), counts)}, 1000)
		must(0, r.device.Do(t.Context(), steps...))
		err := r.device.Do(endingWhenHeld(t), steps...)
		wantCancelled(t, err)
		var stopped *gocl.CommandError
		if !errors.As(err, &stopped) || stopped.Index < 1 || stopped.Index > 128 {
			t.Fatalf("got %v", err)
		}
		wantCancelled(t, counts.Fill(endingSoon(t), -1))
		driver.hold.Store(0)
		wantAll(t, counts, 1000+int32(stopped.Index))
	})
}

// Whenever the context ends, the mapping's copy must not be written back over the Fill.
func TestACancelledMapUndoesNothing(t *testing.T) {
	onDrivers(t, cpuAndGPU, func() {
		r := must(openRig(context.Background()))
		values := must(gocl.NewBuffer[int32](r.device, 1<<20))
		for round := range int32(60) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(round+1)*20*time.Microsecond)
			_ = values.Map(ctx, func([]int32) error { return nil })
			cancel()
			must(0, values.Fill(r.ctx, round))
			time.Sleep(time.Millisecond)
			wantAll(t, values, round)
		}
	})
}

func TestCallsHonourTheirContextsWhileTheDeviceIsBusy(t *testing.T) {
	onDrivers(t, cpuAndGPU, func() {
		r, held := heldRig()
		keys, busy := must(gocl.BufferOf(r.device, ramp(0, staged))), must(gocl.NewBuffer[int32](r.device, 1<<16))
		must(0, algo.Sort(r.ctx, keys))
		driver.hold.Store(1)
		queued := must(r.device.NewQueue()).Submit(held.Call(fillsTheDevice, busy))
		awaitHeld(t, 1)
		check := func() {
			wantCancelled(t, r.add.Run(endingSoon(t), gocl.Over(staged), keys, 1, keys))
			wantCancelled(t, algo.Sort(endingSoon(t), keys))
			wantCancelled(t, busy.Map(endingSoon(t), func([]int32) error { return nil }))
			_, err := r.add.Tune(endingSoon(t), gocl.Over(1<<12), keys, 1, keys)
			wantCancelled(t, err)
			must(0, must(gocl.NewBuffer[int32](r.device, staged)).Close())
		}
		check()

		// Once more, with more calls under way than the device has threads for.
		const callers = 40
		ended := make(chan error)
		for range callers {
			go func() { ended <- held.Run(r.ctx, fillsTheDevice, make([]int32, 1<<16)) }()
		}
		awaitHeld(t, 7)
		check()
		made := must(gocl.BufferOf(r.device, slices.Repeat([]int32{7}, staged)))

		driver.hold.Store(0)
		for range callers {
			must(0, <-ended)
		}
		must(0, queued.Wait(r.ctx))
		must(0, holdsRamp(r, nil, keys, 0))
		wantAll(t, made, 7)
	})
}

func TestACommandIsNotHeldUpByALongOneAfterIt(t *testing.T) {
	onDrivers(t, cpuAndGPU, func() {
		r, held := heldRig()
		queue, counts := must(r.device.NewQueue()), must(gocl.NewBuffer[int32](r.device, small))
		driver.hold.Store(1)
		var brief *gocl.Event
		for range 9 {
			brief = queue.Submit(r.add.Call(gocl.Over(small), counts, 1, counts))
		}
		long := queue.Submit(held.Call(gocl.Over(small), counts))
		must(0, brief.Wait(t.Context()))
		awaitHeld(t, 1)
		wantCancelled(t, long.Wait(endingSoon(t)))
		driver.hold.Store(0)
		wantAll(t, counts, 10)
	})
}
