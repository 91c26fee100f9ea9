package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/child"
)

// Whatever runs a driver's code runs in a process of its own. Failures are text, and empty for success.

var loadJob = child.NewJob("load", func(libraryAndSymbol [2]string, answer func(string)) {
	answer(describe(load(libraryAndSymbol[0], libraryAndSymbol[1])))
})

type listing struct {
	Devices                []gocl.DeviceInfo
	Failure, ChoiceFailure string
	Broken                 bool // the failure is a driver's, not the lack of one
}

var listJob = child.NewJob("list", func(_ struct{}, answer func(listing)) {
	devices, err := gocl.Devices()
	list := listing{Devices: devices, Failure: describe(err), Broken: err != nil && !errors.Is(err, gocl.ErrNoDevice)}
	if err == nil && !slices.ContainsFunc(devices, isDefault) {
		_, err = gocl.Open()
		list.ChoiceFailure = describe(err)
	}
	answer(list)
})

func isDefault(info gocl.DeviceInfo) bool { return info.Default }

var kernelJob = child.NewJob("kernel", func(info gocl.DeviceInfo, answer func(string)) {
	answer(describe(runKernel(context.Background(), info)))
})

func runKernel(ctx context.Context, info gocl.DeviceInfo) error {
	// A cached binary would hide a broken compiler.
	dev, err := gocl.Open(gocl.WithIndex(info.Platform, info.Index), gocl.WithoutCache())
	if err != nil {
		return err
	}
	defer dev.Close()
	triple, err := dev.BuildKernel(ctx, "kernel void triple(global int* n) { n[get_global_id(0)] *= 3; }", "triple")
	if err != nil {
		return err
	}
	numbers := []int32{1, 2, 3, 4}
	if err := triple.Run(ctx, gocl.Over(len(numbers)), numbers); err != nil {
		return err
	}
	if !slices.Equal(numbers, []int32{3, 6, 9, 12}) {
		return fmt.Errorf("tripling 1, 2, 3 and 4 gave %v", numbers)
	}
	return nil
}

// failureOf joins the two ways in which a job fails.
func failureOf(answer string, death error) string {
	if death != nil {
		return death.Error()
	}
	return answer
}

func describe(err error) string {
	if err == nil {
		return ""
	}
	return strings.TrimPrefix(err.Error(), "gocl: ")
}

// cause leaves out the library's own remedy, which does not know the system.
func cause(failure string) string {
	text, _, _ := strings.Cut(failure, "; ")
	return text
}
