package gocl_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func ones(n int) []float32 { return slices.Repeat([]float32{1}, n) }

// buildsHere is false for the spellings that only some compilers take.
func buildsHere(t *testing.T, source string) bool {
	t.Helper()
	_, err := device(t).Build(ctx, source)
	if !strings.Contains(source, "\u00a0") || !errors.As(err, new(*gocl.BuildError)) {
		mustDo(t, err)
	}
	return err == nil
}

func TestNoTextHidesAWrite(t *testing.T) {
	const head = "kernel void k(global float* data) {\nsize_t i = get_global_id(0);\n"
	for _, source := range []string{
		head + "// ---- double it ---- \\\\\n\ndata[i] = 2;\n}",
		head + "\u00a0\u00a0data[i] = 2;\n}",
		head + "#warning kernels/*.cl\ndata[i] = 2; /* */\n}",
		"#define ADDRESS (size_t)&\n" + head + "*(global float*)ADDRESS data[i] = 2;\n}",
	} {
		for _, n := range routeSizes {
			if data := ones(n); buildsHere(t, source) {
				mustDo(t, kernel(t, source, "k").Run(ctx, gocl.Over(n), gocl.In(data)))
				wantSame(t, data, ones(n))
				mustDo(t, kernel(t, source, "k").Run(ctx, gocl.Over(n), data))
				wantSame(t, data, slices.Repeat([]float32{2}, n))
			}
		}
	}
}

func TestAWriteThroughAnArrayInAStructIsSeen(t *testing.T) {
	k := kernel(t, `#if 0
		typedef struct { int n; } S;
		#endif
		typedef struct { int n, v[1]; } S;
		kernel void k(global S* s) { global int* p = s[get_global_id(0)].v; p[0] = 2; }`, "k")
	for _, n := range routeSizes {
		s := make([][2]int32, n)
		mustDo(t, k.Run(ctx, gocl.Over(n), gocl.In(s)))
		wantSame(t, s, make([][2]int32, n))
		mustDo(t, k.Run(ctx, gocl.Over(n), s))
		wantSame(t, s, slices.Repeat([][2]int32{{0, 2}}, n))
	}
}

func TestAResultNeverHoldsAnotherCallsData(t *testing.T) {
	const source = `
		kernel void dirty(global float* out) { out[get_global_id(0)] = 1234; }
		kernel void uninitialised(global float* out) { float sum; out[get_global_id(0)] = sum; }
		kernel void undefined(global float* out) { out[get_global_id(0)] = (int)1e30f; }`
	for _, n := range routeSizes {
		for _, name := range []string{"uninitialised", "undefined"} {
			must(gocl.Execute(source, "dirty", gocl.Best, gocl.Best, gocl.Over(n)))
			if slices.Contains(must(gocl.Execute(source, name, gocl.Best, gocl.Best, gocl.Over(n))), 1234) {
				t.Errorf("%s over %d shows the call before", name, n)
			}
		}
	}
}

func TestConstThatIsCastAwayChangesNoSlice(t *testing.T) {
	const source = `
		#pragma clang diagnostic ignored "-Weverything"
		#define PTR(T) __global T*
		kernel void wider(global const float* in, global float* out) { global float2* p = in; p[get_global_id(0) / 2][get_global_id(0) % 2] = 2; }
		kernel void macro(global const float* in, global float* out) { ((PTR(float))in)[get_global_id(0)] = 2; }`
	for _, name := range []string{"wider", "macro"} {
		for _, n := range []int{6, 1 << 16} {
			in := ones(n)
			must(gocl.Execute(source, name, gocl.Best, gocl.Best, in))
			mustDo(t, kernel(t, source, name).Run(ctx, gocl.Over(n), in, make([]float32, n)))
			wantSame(t, in, ones(n))
		}
	}
}

func TestAKernelThatMightSeeItsGridIsNotSplit(t *testing.T) {
	const n = 70_001
	got := must(gocl.Execute("#warning generated from kernels/*.cl\nkernel void k(global float* out) { out[get_global_id(0)] = get_global_size(0); }",
		"k", gocl.Best, gocl.Best, gocl.Over(n)))
	wantSame(t, got, slices.Repeat([]float32{n}, n))
}

// The same kernels, as gocl can prove them and as it cannot.
func TestWhatACallMeansDoesNotDependOnWhatIsProved(t *testing.T) {
	const source = `
		kernel void sums(global const float* in, global float* out) { for (int i = 1; i < 4; i++) out[i] = in[i - 1] + in[i]; }
		kernel void minus(global const float* a, global const float* b, global float* out) { out[get_global_id(0)] = b[get_global_id(0)] - a[get_global_id(0)]; }
		kernel void unmarked(global float* a, global float* b, global float* out) { out[0] = a[0] + b[0]; }
		kernel void other(global float* p) { ((global float4*)p)[0] = 0; }`
	whole := must(gocl.BufferOf(device(t), []float32{1, 2, 4, 8, 16}))
	a, b := must(whole.Slice(0, 4)), must(whole.Slice(1, 5))
	for _, source := range []string{source, "// \\\\\n\n" + source} {
		s := ones(4)
		mustDo(t, kernel(t, source, "sums").Run(ctx, gocl.Task(), s, s))
		wantSame(t, s, []float32{1, 2, 3, 4})
		mustDo(t, kernel(t, source, "minus").Run(ctx, gocl.Over(4), a, b, s))
		wantSame(t, s, []float32{1, 2, 4, 8})
		wantError(t, kernel(t, source, "unmarked").Run(ctx, gocl.Task(), a, b, s), "overlaps another writable argument")
	}
}

func TestOverlappingOutputsGiveWholeValues(t *testing.T) {
	const source = `
		typedef struct { short low, high; int whole; } Cell;
		kernel void numbers(global int* a, global int* b) { a[1] = 256; b[0] = 1; }
		kernel void cells(global Cell* a, global Cell* b) { a[1].low = 3; b[0].high = 4; a[1].whole = 256; b[0].whole = 1; }`
	numbers := make([]int32, 3)
	mustDo(t, kernel(t, source, "numbers").Run(ctx, gocl.Task(), numbers[:2], numbers[1:]))
	wantSame(t, numbers, []int32{0, 1, 0})
	type cell struct {
		Low, High int16
		Whole     int32
	}
	cells := make([]cell, 3)
	mustDo(t, kernel(t, source, "cells").Run(ctx, gocl.Task(), cells[:2], cells[1:]))
	wantSame(t, cells, []cell{{}, {3, 4, 1}, {}})
}

func TestAChosenGroupFitsTheStack(t *testing.T) {
	const source = `
		#define SCRATCH(name) int name[16384]
		kernel void k(global int* a) {
			SCRATCH(t);
			int i = get_global_id(0);
			for (int j = 0; j < 4; j++) t[(a[i] + 4099 * j) % 16384] = i + j;
			a[i] = t[a[i]];
		}`
	if !strings.HasPrefix(device(t).Info().PlatformName, "Portable") || device(t).Info().Type != gocl.CPU {
		return // the others report a kernel's private memory and see to it themselves
	}
	for _, source := range []string{source, strings.NewReplacer("#define", "//", "SCRATCH(t)", "int t[16384]").Replace(source)} {
		k, n := kernel(t, source, "k"), 1<<16
		tuned := must(k.Tune(ctx, gocl.Over(n), make([]int32, n)))
		for _, grid := range []gocl.Grid{gocl.Over(n), tuned} {
			a := make([]int32, n)
			mustDo(t, k.Run(ctx, grid, a))
			wantSame(t, a, tabulate(n, func(i int) int32 { return int32(i) }))
		}
	}
}

func TestAVeryLongKernelNameRunsOrIsRefused(t *testing.T) {
	for _, length := range []int{252, 300, 5000} {
		name := strings.Repeat("n", length)
		got, err := gocl.Execute(fmt.Sprintf("kernel void %s(global float* out) { *out = 1; }", name), name, gocl.Best, gocl.Best, gocl.Task())
		if length == 252 || !errors.Is(err, gocl.ErrUnsupported) {
			wantSame(t, must(got, err), []float32{1})
		}
	}
}
