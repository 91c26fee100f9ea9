package faulttest

import (
	"errors"
	"fmt"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

func TestLostDevice(t *testing.T) {
	onDrivers(t, gpu, func() {
		for _, op := range append(quickOperations, slowOperations[0]) {
			t.Run(op.name, func(t *testing.T) {
				for n := int64(1); loseDuring(t, op, n); n++ {
					checkNoHandles(t, fmt.Sprint("lost at call ", n))
				}
			})
		}
	})
}

func TestAlgoOpensItsDeviceAgainOnceItIsLost(t *testing.T) {
	onDrivers(t, gpu, func() {
		sum := func() (int32, error) { return algo.Sum(t.Context(), algo.Slice(ramp(1, 4))) }
		must(sum())
		driver.loseAt.Store(driver.calls.Load() + 1)
		_, err := sum()
		var failure *gocl.DriverError
		if !errors.Is(err, gocl.ErrDeviceLost) || !errors.As(err, &failure) || failure.Status != outOfResources {
			t.Errorf("got %v", err)
		}
		driver.loseAt.Store(0)
		if got := must(sum()); got != 10 {
			t.Errorf("the sum is %d", got)
		}
	})
}

// loseDuring loses the device at the n-th call of op, and reports whether op made that many.
func loseDuring(t *testing.T, op operation, n int64) bool {
	r := must(openRig(t.Context()))
	defer r.close()
	at := driver.calls.Load() + n
	driver.loseAt.Store(at)
	defer driver.loseAt.Store(0)

	err := op.run(r, 1)
	if err != nil && !errors.Is(err, gocl.ErrDeviceLost) {
		t.Errorf("lost at call %d: %v", n, err)
	}
	if driver.calls.Load() < at {
		return false
	}
	if err := op.run(r, 2); !errors.Is(err, gocl.ErrDeviceLost) {
		t.Errorf("lost at call %d, and the next run gave %v", n, err)
	}
	return true
}
