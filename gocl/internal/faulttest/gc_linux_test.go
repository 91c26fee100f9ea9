package faulttest

import (
	"context"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
	"github.com/gocl/gocl/gocl/internal/process"
)

// collectMadly runs the garbage collector without pause until the test ends. With GODEBUG=clobberfree=1, memory
// that the driver reads after Go has freed it gives a wrong result.
func collectMadly(t *testing.T) {
	debug.SetGCPercent(1)
	go func() {
		for t.Context().Err() == nil {
			runtime.GC()
		}
	}()
}

func TestForcedGC(t *testing.T) {
	t.Setenv("GODEBUG", "clobberfree=1")
	onDrivers(t, cpuAndGPU, func() {
		collectMadly(t)
		r := must(openRig(t.Context()))
		for k := range int32(10) {
			for _, op := range slices.Concat(quickOperations, levelOneOperations) {
				if err := op.run(r, k); err != nil {
					t.Fatalf("%s: %v", op.name, err)
				}
			}
			must(0, runWhatIsGarbage(r, k))
		}
		must(0, addSlices(r, 1, staged))
	})
}

// runWhatIsGarbage starts work only after all that it uses, but for its result, has become unreachable.
func runWhatIsGarbage(r rig, k int32) error {
	got := make([]int32, small)
	gate, open := gocl.NewUserEvent()
	done := func() *gocl.Event {
		// cgo is strict with an array that lies in a struct with pointers.
		holder := &struct {
			pointer *int
			values  [small]int32
		}{new(int), [small]int32(ramp(0, small))}
		queue, b := must(r.device.NewQueue()), must(gocl.NewBuffer[int32](r.device, small))
		queue.Submit(must(r.program.Kernel("add")).Call(gocl.Over(small), holder.values[:], k, b), gate)
		return queue.Submit(gocl.Copy(got, b))
	}()
	runtime.GC()
	runtime.GC()
	open(nil)
	return isRamp(done.Wait(context.Background()), got, k)
}

func TestForgottenCloseIsMadeGood(t *testing.T) {
	onDrivers(t, cpuAndGPU, func() {
		func() {
			r := must(openRig(t.Context()))
			must(0, runWhatIsGarbage(r, 1))
			must(gocl.NewImage(r.device, gray(1)))
			if r.device.Info().SVM {
				must(gocl.NewSVM[int32](r.device, small))
			}
			must(gocl.Pin(r.device, ramp(0, small)))
			must(r.device.Partition(1))
			if len(driver.handles()) < 5 {
				t.Errorf("the driver counts only %v", driver.handles())
			}
			runtime.KeepAlive(r)
		}()
		checkNoHandles(t, "with nothing reachable")
	})
}

func TestClosingADeviceFreesItWithoutTheCollector(t *testing.T) {
	onDrivers(t, cpuAndGPU, func() {
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		r := must(openRig(t.Context()))
		for _, op := range quickOperations {
			must(0, op.run(r, 1))
		}
		must(algo.Sum(r.ctx, algo.SliceOn(r.device, ramp(0, staged))))
		r.close()
		if !process.Eventually(func() bool { return gocl.Stats().Devices == 0 && gocl.Stats().AllocatedBytes == 0 }) {
			t.Errorf("%+v", gocl.Stats())
		}
	})
}
