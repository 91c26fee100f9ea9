package gocl_test

import (
	"errors"
	"image"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// withVariables gives the options under which the device has program-scope variables, if there are any.
func withVariables(t *testing.T) (opts []gocl.BuildOption, ok bool) {
	if device(t).Info().PlatformName == "rusticl" { // Mesa 22.3 has none
		return nil, false
	}
	for _, opts := range [][]gocl.BuildOption{nil, {gocl.Flags("-cl-std=CL2.0")}} {
		if _, err := device(t).Build(ctx, counter, opts...); !errors.As(err, new(*gocl.BuildError)) {
			return opts, true
		}
	}
	return nil, false
}

const counter = "global int calls; kernel void k(global int* out) { *out = ++calls; }"

func TestVariablesBelongToOneBuild(t *testing.T) {
	opts, ok := withVariables(t)
	if !ok {
		return
	}
	d := ownDevice(t, gocl.WithCacheDir(t.TempDir()))
	for _, source := range []string{counter, "global int2 calls = (int2){0, 0}; kernel void k(global int* out) { *out = ++calls.x; }",
		"#define KEPT static global\nint f(void) { KEPT int calls; return ++calls; } kernel void k(global int* out) { *out = f(); }"} {
		first := wantAnswer(t, 1)(d.Build(ctx, source, opts...))
		wantAnswer(t, 1)(d.Build(ctx, source, opts...))
		wantAnswer(t, 2)(first, nil)
	}
	for i := 0; i < 2 && opts == nil; i++ {
		wantSame(t, must(gocl.ExecuteAs[int32](counter, "k", gocl.Best, gocl.Best, gocl.Task())), []int32{1})
	}
}

func TestAKernelWithVariablesIsNotSplit(t *testing.T) {
	opts, ok := withVariables(t)
	if !ok {
		return
	}
	const n = 1009
	k := kernelOn(t, device(t), `global float kept;
		kernel void k(global float* out, int set) { size_t i = get_global_id(0); if (!set) out[i] = kept; else if (i == 0) kept = 1; }`, "k", opts...)
	out := make([]float32, n)
	mustDo(t, k.Run(ctx, gocl.Over(n), out, 1))
	mustDo(t, k.Run(ctx, gocl.Over(n), out, 0))
	wantSame(t, out, ones(n))
}

func TestAProgramWithoutVariablesIsShared(t *testing.T) {
	opts, _ := withVariables(t)
	d := ownDevice(t)
	for range 2 {
		wantAnswer(t, 5)(d.Build(ctx, "constant int table[] = {5, 6}; kernel void k(global int* out) { *out = table[*out]; }", opts...))
	}
	wantSame(t, []int64{d.Stats().Builds}, []int64{1})
}

func TestLaunchesOnAnyImageSeeTheSameVariables(t *testing.T) {
	opts, ok := withVariables(t)
	if !ok {
		return
	}
	k := kernelOn(t, device(t), `global int calls;
		kernel void k(read_only image2d_t in, sampler_t how, global int* out) { *out = ++calls + read_imagef(in, how, (float2)0).x; }`, "k", opts...)
	out := []int32{0}
	for _, linear := range []bool{false, true, false} {
		mustDo(t, k.Run(ctx, gocl.Task(), image.NewRGBA(image.Rect(0, 0, 1, 1)), gocl.Sampler{Linear: linear}, out))
	}
	wantSame(t, out, []int32{3})
}
