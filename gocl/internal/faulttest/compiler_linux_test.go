package faulttest

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// gocl passes undocumented options to both. One refuses them at once, and the other fails the build.
var refusingOptions = []string{"played-strict-nvidia", "played-strict-compiler"}

func TestARefusedUndocumentedOptionIsDropped(t *testing.T) {
	onDrivers(t, refusingOptions, func() {
		r := must(openRig(t.Context()))
		built := must(r.device.Build(r.ctx, addSource))
		if log := built.Log(); strings.Contains(log, "error") {
			t.Errorf("the refusal is in the log: %s", log)
		}
		loaded := must(r.device.BuildBinary(r.ctx, must(built.Binary())))
		linked := must(r.device.Link(r.ctx, []*gocl.Program{must(r.device.Build(r.ctx, addSource, gocl.CompileOnly()))}))
		for k, program := range []*gocl.Program{built, loaded, linked} {
			must(0, addWith(r, program, int32(k)))
		}
	})
}

func TestTheCallersOwnFaultsAreStillReported(t *testing.T) {
	onDrivers(t, refusingOptions, func() {
		device := must(gocl.Open())
		_, err := device.Build(t.Context(), addSource, gocl.Flags("-cl-no-such-option"))
		if _, ok := errors.AsType[*gocl.BuildError](err); !ok || !strings.Contains(err.Error(), "-cl-no-such-option") {
			t.Errorf("a wrong option gave %v", err)
		}
		_, err = device.Build(t.Context(), "\nkernel void k(global int* x) { *x = y; }")
		if failure, ok := errors.AsType[*gocl.BuildError](err); !ok || len(failure.Diagnostics) != 1 || failure.Diagnostics[0].Line != 2 {
			t.Errorf("a wrong source gave %v", err)
		}
	})
}

func TestIncludesAreRightWithoutUndocumentedOptions(t *testing.T) {
	onDrivers(t, refusingOptions, func() {
		t.Chdir(t.TempDir())
		r := must(openRig(t.Context()))
		must(0, errors.Join(os.Mkdir("lib", 0o700), os.WriteFile("lib/add.h", []byte(addSource), 0o600)))
		// The second hides the header from a compiler that looks in the working folder first.
		for k, name := range []string{"other.h", "add.h"} {
			must(0, os.WriteFile(name, []byte(strings.Replace(addSource, "+ k", "- 1", 1)), 0o600))
			for _, main := range []string{"#include <add.h>", "#define NAME <add.h>\n#include NAME"} {
				must(0, addWith(r, must(r.device.Build(r.ctx, main, gocl.IncludeDir("lib"), gocl.Define("K", k))), int32(k)))
			}
		}
	})
}

func TestAKernelThatCannotBeCreatedFailsAlone(t *testing.T) {
	const both = source + "\n#warning a word from the compiler\nkernel void uncreatable(global Tally* t) {}"
	onDrivers(t, apple, func() {
		r := must(openRig(t.Context()))
		built := must(r.device.Build(r.ctx, both))
		loaded := must(r.device.BuildBinary(r.ctx, must(built.Binary())))
		for k, program := range []*gocl.Program{built, loaded, must(must(gocl.Open()).Build(r.ctx, both))} {
			_, err := program.Kernel("uncreatable")
			failure, ok := errors.AsType[*gocl.BuildError](err)
			if !ok || !strings.Contains(err.Error(), "uncreatable") || !strings.Contains(failure.Log, "a word from the compiler") {
				t.Errorf("program %d: got %v", k, err)
			}
			if !slices.Contains(program.Kernels(), "uncreatable") {
				t.Errorf("program %d lists only %v", k, program.Kernels())
			}
			must(0, addWith(r, program, int32(k)))
		}
	})
}
