package faulttest

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func TestBestIsADeviceThatCanBuild(t *testing.T) {
	onDrivers(t, []string{"played-amd", "played-broken"}, func() {
		y, err := gocl.ExecuteAs[int32](addSource, "add", gocl.Best, gocl.Best, ramp(0, small), 1)
		must(0, isRamp(err, y, 1))
	})
}

func TestACPUIsBetterThanAGPUThatCannotBuild(t *testing.T) {
	onDrivers(t, []string{"played-clover"}, func() {
		if best := must(gocl.Open()).Info(); best.Type != gocl.CPU {
			t.Errorf("the best device is %s", best.Name)
		}
		_, err := must(gocl.Open(gocl.WithType(gocl.GPU))).Build(t.Context(), addSource)
		if failure, ok := errors.AsType[*gocl.BuildError](err); !ok || failure.Log == "" {
			t.Errorf("asked for by its type, the GPU gave %v", err)
		}
	})
}

func TestWhatIsBrokenHidesNothingAndKeepsItsIndex(t *testing.T) {
	onDrivers(t, []string{"played-broken"}, func() {
		var listed []string
		for _, device := range must(gocl.Devices()) {
			listed = append(listed, fmt.Sprint(device.Platform, ":", device.Index, " ", device.Name))
		}
		if want := []string{"1:0 Unavailable GPU", "1:1 GPU with no compiler", "2:1 Working GPU"}; !slices.Equal(listed, want) {
			t.Errorf("got %q, want %q", listed, want)
		}
		y, err := gocl.ExecuteAs[int32](addSource, "add", 2, 1, ramp(0, small), 1)
		must(0, isRamp(err, y, 1))
		if _, err := gocl.ExecuteAs[int32](addSource, "add", 2, 0, ramp(0, small), 1); !errors.Is(err, gocl.ErrNoDevice) {
			t.Errorf("the broken device gave %v", err)
		}
	})
}
