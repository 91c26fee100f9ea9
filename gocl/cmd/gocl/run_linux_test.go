package main

import (
	"errors"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func TestRunSurvivesAKernelThatCrashes(t *testing.T) {
	device, err := gocl.Open(gocl.Isolated())
	if errors.Is(err, gocl.ErrUnsupported) {
		t.Skip("under an emulator a program cannot start itself:", err)
	}
	defer device.Close()
	s := newShell(t, map[string]string{"bad.cl": "kernel void bad(volatile global int* x) { x[1L << 44] = 1; }"})
	s.with("GOCL_ISOLATE=").fails("run bad.cl 1,2", 1, "the worker process", "kernel bad")
}
