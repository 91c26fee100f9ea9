package faulttest

import (
	"errors"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// onGroup lends f a group of two, and a job in place whose result it checks.
func onGroup(t *testing.T, f func(job func() (failures int, err error))) {
	devices := []*gocl.Device{must(gocl.Open()), must(gocl.Open())}
	group := must(gocl.BuildGroup(t.Context(), devices, `
		kernel void triple(global int* values, global const int* extra) {
			values[get_global_id(0)] = 3 * values[get_global_id(0)] + extra[0];
		}`, "triple"))
	f(func() (failures int, err error) {
		values := make([]int32, 1<<15)
		for i := range values {
			values[i] = int32(i)
		}
		err = group.Run(t.Context(), gocl.Over(len(values)).Group(64), gocl.Split(values), []int32{1}, func(s gocl.Shard) {
			if s.Err != nil {
				failures++
			}
		})
		for i, got := range values {
			if got != int32(3*i+1) && (err == nil || got != int32(i)) {
				t.Fatalf("element %d is %d after %v", i, got, err)
			}
		}
		return failures, err
	})
	must(0, errors.Join(group.Close(), devices[0].Close(), devices[1].Close()))
}

func TestGroupOutlastsAFailedCall(t *testing.T) {
	onDrivers(t, cpuAndGPU, func() {
		moved := 0
		for n := 1; n <= 40; n++ {
			onGroup(t, func(job func() (int, error)) {
				driver.failing(n, func() {
					failures, err := job()
					if moved += failures; err != nil {
						t.Errorf("call %d failed, and so did the job: %v", n, err)
					}
				})
			})
		}
		if moved == 0 {
			t.Error("no shard was moved")
		}
		checkNoHandles(t, "the jobs")
	})
}

func TestGroupWithEveryDeviceLost(t *testing.T) {
	onDrivers(t, gpu, func() {
		for n := int64(1); n <= 40; n += 3 {
			onGroup(t, func(job func() (int, error)) {
				driver.loseAt.Store(driver.calls.Load() + n)
				defer driver.loseAt.Store(0)
				_, _ = job() // may have been done before the loss
				if _, err := job(); !errors.Is(err, gocl.ErrDeviceLost) {
					t.Errorf("lost at call %d: %v", n, err)
				}
			})
		}
		checkNoHandles(t, "the jobs")
	})
}
