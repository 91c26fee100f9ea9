package faulttest

import (
	"context"
	"errors"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

func TestSlowBuildHoldsUpNobody(t *testing.T) {
	const slow = source + "\nconstant int FAULTY_HOLD = 1;"
	onDrivers(t, cpu, func() {
		r := must(openRig(t.Context()))
		driver.hold.Store(1)
		impatient, cancel := context.WithCancel(t.Context())
		defer cancel()

		// More callers wait for the slow builds than the library has threads to give them.
		const waiters = 500
		built, canceled := make(chan error), make(chan error)
		go func() { _, err := r.device.Build(impatient, slow); canceled <- err }()
		for range waiters {
			go func() { _, err := r.device.Build(t.Context(), slow); built <- err }()
			go func() {
				_, err := gocl.ExecuteAs[int32](slow, "add", gocl.Best, gocl.Best, ramp(0, small), 1)
				built <- err
			}()
		}
		if !process.Eventually(func() bool { return driver.held.Load() == 2 }) {
			t.Fatalf("%d builds reached the driver, want one for each of two devices", driver.held.Load())
		}

		must(0, addWith(r, must(r.device.Build(r.ctx, source, gocl.Define("OTHER", 1))), 1))
		for _, op := range append(quickOperations, levelOneOperations...) {
			must(0, op.run(r, 1))
		}
		cancel()
		if err := <-canceled; !errors.Is(err, context.Canceled) {
			t.Errorf("the canceled build gave %v", err)
		}
		if held := driver.held.Load(); held != 2 {
			t.Errorf("%d builds are held, want 2", held)
		}

		driver.hold.Store(0)
		for range 2 * waiters {
			must(0, <-built)
		}
	})
}
