package gocl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/includetest"
)

func TestAtomicsAreCheckedAsTheirNumbers(t *testing.T) {
	k, err := device(t).BuildKernel(ctx, `
		typedef struct { atomic_uint count; } Counter;
		kernel void k(global atomic_int* n, global Counter* c) { *(global int*)n = 1; *(global uint*)c = 2; }`, "k", gocl.Flags("-cl-std=CL3.0"))
	if !strings.HasPrefix(device(t).Info().Version, "OpenCL 3") && errors.As(err, new(*gocl.BuildError)) {
		return // it has no OpenCL C 3.0
	}
	mustDo(t, err)
	n, counters := []int32{0}, []struct{ Count uint32 }{{}}
	mustDo(t, k.Run(ctx, gocl.Task(), n, counters))
	wantSame(t, []int32{n[0], int32(counters[0].Count)}, []int32{1, 2})
	wantError(t, k.Run(ctx, gocl.Task(), []float32{0}, counters), "float32 does not match int")
	wantError(t, k.Run(ctx, gocl.Task(), n, []struct{ Count float32 }{{}}), "field Count")
}

func TestPointersToArraysAreChecked(t *testing.T) {
	k := kernel(t, `typedef float Row[5];
		kernel void k(global const float (*m)[2][3], global Row* rows) { rows[1][4] = m[1][1][2]; }`, "k")
	rows, flat := make([][5]float32, 2), make([]float32, 10)
	mustDo(t, k.Run(ctx, gocl.Task(), [][2][3]float32{1: {1: {2: 7}}}, rows))
	mustDo(t, k.Run(ctx, gocl.Task(), []float32{11: 8}, flat))
	wantSame(t, []float32{rows[1][4], flat[9]}, []float32{7, 8})
	wantError(t, k.Run(ctx, gocl.Task(), make([]int32, 12), rows), "argument 1", "int32 does not match")
	wantError(t, k.Run(ctx, gocl.Task(), make([]float32, 13), rows), "13 elements are not a whole number")
	wantError(t, k.Run(ctx, gocl.Task(), make([]float32, 12), make([][5]int32, 2)), "argument 2", "does not match Row")
}

func TestATypeWithNoLayoutTakesOnlyBytes(t *testing.T) {
	k := kernel(t, "struct secret; kernel void k(global struct secret* s) { *(global uchar*)s = 1; }", "k")
	bytes := []byte{0}
	mustDo(t, k.Run(ctx, gocl.Task(), bytes))
	wantSame(t, bytes, []byte{1})
	wantError(t, k.Run(ctx, gocl.Task(), random(1)), "no layout for struct secret")
}

func TestTheCompilerChoosesAStructsDefinition(t *testing.T) {
	tree := includetest.Tree{"flat.h": "typedef struct { float x, y; } P;", "deep.h": "typedef struct { real x, y, z; } P;", "main.cl": `
		#ifdef FLAT
		typedef int real[2];
		#include "flat.h"
		#else
		typedef float real;
		#include "deep.h"
		#endif
		struct secret;
		kernel void other(global struct secret* s) {}
		kernel void k(global P* p) { p->z = 2; }`}
	k := must(must(device(t).BuildFS(ctx, tree.FS(), "main.cl")).Kernel("k"))
	points := make([]struct{ X, Y, Z float32 }, 1)
	mustDo(t, k.Run(ctx, gocl.Task(), points))
	wantSame(t, []float32{points[0].Z}, []float32{2})
	wantError(t, k.Run(ctx, gocl.Task(), make([]struct{ X, Z, Y float32 }, 1)), "field Z")
}

func TestTypesOfCppForOpenCLAreChecked(t *testing.T) {
	k, err := device(t).BuildKernel(ctx, `using real = float; struct Pair { real a; int b; };
		kernel void k(global real* a, real by, global const Pair* p, global int& out) { out = a[0] * by + p->b; }`, "k", gocl.Flags("-cl-std=CLC++"))
	if device(t).Info().PlatformName != "Intel(R) OpenCL" && errors.As(err, new(*gocl.BuildError)) {
		return
	}
	mustDo(t, err)
	type pair struct {
		A float32
		B int32
	}
	out := []int32{0}
	mustDo(t, k.Run(ctx, gocl.Task(), []float32{3}, 2, []pair{{B: 1}}, out))
	wantSame(t, out, []int32{7})
	wantError(t, k.Run(ctx, gocl.Task(), []float64{3}, 2, []pair{{}}, out), "float64 does not match float")
	wantError(t, k.Run(ctx, gocl.Task(), []float32{3}, 2, []struct{ A, B float32 }{{}}, out), "field B")
	wantError(t, k.Run(ctx, gocl.Task(), []float32{3}, 2, []pair{{}}, random(1)), "float32 does not match int")
}

func TestBytesStandForTheNumbersOfAPackedStruct(t *testing.T) {
	k := kernel(t, `typedef struct __attribute__((packed)) { char tag; int n; } S;
		typedef struct __attribute__((packed)) { int n; float4 v; } Wide;
		kernel void k(global const S* s, global const Wide* wide, global int* out) { *out = s[1].n + wide[1].n; }`, "k")
	wide := [][20]byte{1: {2}}
	type named struct {
		Tag int8
		N   [4]byte
	}
	for _, arg := range []any{[]named{1: {N: [4]byte{7}}}, [][5]byte{1: {0, 7}}, []byte{6: 7, 9: 0}} {
		out := []int32{0}
		mustDo(t, k.Run(ctx, gocl.Task(), arg, wide, out))
		wantSame(t, out, []int32{9})
	}
	wantError(t, k.Run(ctx, gocl.Task(), make([]byte, 11), wide, []int32{0}), "not a whole number of S")
	wantError(t, k.Run(ctx, gocl.Task(), []struct{ Tag, N int32 }{{}}, wide, []int32{0}), "does not match S")
}

func TestSPMDHonoursARequiredGroup(t *testing.T) {
	k := kernel(t, `__attribute__((reqd_work_group_size(4, 2, 1)))
		kernel void k(global int* out) { atomic_inc(out + get_local_id(1)); }`, "k")
	out, each := make([]int32, 2), int32(4*device(t).Info().ComputeUnits)
	mustDo(t, k.Run(ctx, gocl.SPMD(), out))
	wantSame(t, out, []int32{each, each})
}
