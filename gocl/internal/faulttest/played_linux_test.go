package faulttest

import (
	"context"
	"errors"
	"image"
	"slices"
	"testing"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

var (
	integrated = []string{"played-integrated", "played-strict-integrated"}
	strict     = []string{"played-strict", "played-strict-integrated"}
	apple      = []string{"played-apple"}
)

func TestAnIntegratedGPUCopiesNoLargeSlice(t *testing.T) {
	t.Setenv("GOCL_ISOLATE", "0")
	onDrivers(t, integrated, func() {
		r := must(openRig(t.Context()))
		x, y := ramp(0, 16<<20), make([]int32, 16<<20)
		for k := range int32(2) {
			must(0, isRamp(r.add.Run(context.Background(), gocl.Over(len(x)), x, k, y), y, k))
		}
		if stats := r.device.Stats(); stats.BytesToDevice != 0 || stats.BytesToHost != 0 {
			t.Errorf("%d bytes went to the device and %d came back", stats.BytesToDevice, stats.BytesToHost)
		}
	})
}

func TestAnIntegratedGPUCopiesNoLargeImage(t *testing.T) {
	t.Setenv("GOCL_ISOLATE", "0")
	onDrivers(t, integrated, func() {
		r := must(openRig(t.Context()))
		from, to := image.NewRGBA(image.Rect(0, 0, 2048, 1024)), image.NewRGBA(image.Rect(0, 0, 2048, 1024))
		for i := range from.Pix {
			from.Pix[i] = byte(i % 251)
		}
		must(0, r.invert.Run(context.Background(), gocl.Over(2048, 1024), from, to))
		if !slices.EqualFunc(from.Pix, to.Pix, func(a, b byte) bool { return b == 255-a }) {
			t.Error("the image is not inverted")
		}
		if stats := r.device.Stats(); stats.BytesToDevice != 0 || stats.BytesToHost != 0 {
			t.Errorf("%d bytes went to the device and %d came back", stats.BytesToDevice, stats.BytesToHost)
		}
	})
}

// runEachOperation runs them with a context that can end, for which gocl polls, and with one that cannot.
func runEachOperation(t *testing.T) {
	for name, ctx := range map[string]context.Context{"cancellable": t.Context(), "background": context.Background()} {
		r := must(openRig(ctx))
		for k, op := range slices.Concat(quickOperations, slowOperations, levelOneOperations) {
			if op.name == "sub-devices" { // GPUs have none
				continue
			}
			if err := eventually(func() error { return op.run(r, int32(k)) }); err != nil {
				t.Errorf("%s, %s: %v", op.name, name, err)
			}
		}
	}
}

// eventually gives the error of f, and panics if f does not return.
func eventually(f func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- f() }()
	if !process.Eventually(func() bool { return len(ended) > 0 }) {
		panic("the call never returned")
	}
	return <-ended
}

func TestAStatusIsNotTakenForAWait(t *testing.T) {
	onDrivers(t, strict, func() { runEachOperation(t) })
}

func TestWorkIsFlushedBeforeItIsPolled(t *testing.T) {
	onDrivers(t, []string{"played-strict-nvidia"}, func() {
		must(0, eventually(func() error {
			got := make([]int32, 4)
			return isRamp(must(gocl.BufferOf(must(gocl.Open()), ramp(0, 4))).Read(t.Context(), got), got, 0)
		}))
	})
}

func TestAHangIsALostDevice(t *testing.T) {
	onDrivers(t, strict, func() {
		for name, hang := range map[string]func(*gocl.Device, *gocl.Kernel) error{
			"blocking": func(_ *gocl.Device, k *gocl.Kernel) error {
				return k.Run(context.Background(), gocl.Task(), []int32{0})
			},
			"cancellable": func(_ *gocl.Device, k *gocl.Kernel) error { return k.Run(t.Context(), gocl.Task(), []int32{0}) },
			"queued": func(d *gocl.Device, k *gocl.Kernel) error {
				event := must(d.NewQueue()).Submit(k.Call(gocl.Task(), must(gocl.NewBuffer[int32](d, 1))))
				<-event.Done()
				return event.Err()
			},
			"large transfer": func(d *gocl.Device, _ *gocl.Kernel) error {
				b, s := must(gocl.NewBuffer[int32](d, 1<<20)), make([]int32, 1<<20)
				must(0, b.Read(t.Context(), s))
				driver.hang.Store(1)
				defer driver.hang.Store(0)
				return b.Read(t.Context(), s)
			},
		} {
			device := must(gocl.Open())
			k := must(device.BuildKernel(t.Context(), "kernel void hangs(global int* x) { *x = 1; }", "hangs"))
			if err := eventually(func() error { return hang(device, k) }); !errors.Is(err, gocl.ErrDeviceLost) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	})
}

func TestFillsAreNotDropped(t *testing.T) {
	onDrivers(t, apple, func() {
		const source = "kernel void some(global const int* x, int n, global int* y) { if (get_global_id(0) < n) y[get_global_id(0)] = 7; }"
		x := make([]int32, 1<<16)
		for _, n := range []int{len(x), 0} {
			y := must(gocl.ExecuteAs[int32](source, "some", gocl.Best, gocl.Best, x, n))
			if slices.ContainsFunc(y[n:], func(v int32) bool { return v != 0 }) {
				t.Error("what the kernel did not write is not zero")
			}
		}
		b := must(gocl.NewBuffer[int32](must(gocl.Open()), len(x)))
		must(0, errors.Join(b.Fill(context.Background(), 3), b.Read(context.Background(), x)))
		if slices.ContainsFunc(x, func(v int32) bool { return v != 3 }) {
			t.Error("the buffer was not filled")
		}
	})
}

func TestTicksAreNotTakenForNanoseconds(t *testing.T) {
	onDrivers(t, apple, func() {
		device := must(gocl.Open())
		k := must(device.BuildKernel(t.Context(), "kernel void held(global int* x) { *x = 1; }", "held"))
		driver.hold.Store(1)
		event := must(device.NewQueue(gocl.Profiled())).Submit(k.Call(gocl.Task(), must(gocl.NewBuffer[int32](device, 1))))
		if !process.Eventually(func() bool { return driver.held.Load() == 1 }) {
			t.Fatal("the kernel did not reach the driver")
		}
		const pause = 500 * time.Millisecond // a slow machine only makes the kernel start later still
		time.Sleep(pause)
		driver.hold.Store(0)
		must(0, event.Wait(t.Context()))
		if timing := must(event.Timing()); timing.Start.Sub(timing.Queued) < pause*9/10 {
			t.Errorf("a kernel that was held for %v began after %v", pause, timing.Start.Sub(timing.Queued))
		}
	})
}

func TestBoxesNeedNoRectangularTransfer(t *testing.T) {
	onDrivers(t, apple, func() {
		device := must(gocl.Open())
		middle := func(of any) gocl.Box { return gocl.Box{Of: of, Origin: [3]int{1, 1}, Size: [3]int{2, 2}, Row: 4} }
		square, small := must(gocl.NewBuffer[int32](device, 16)), must(gocl.NewBuffer[int32](device, 4))
		read, copied := make([]int32, 4), make([]int32, 4)
		err := device.Do(t.Context(), gocl.Copy(middle(square), ramp(1, 4)), gocl.Copy(read, middle(square)),
			gocl.Copy(small, middle(square)), gocl.Copy(copied, small))
		must(0, isRamp(isRamp(err, read, 1), copied, 1))
	})
}
