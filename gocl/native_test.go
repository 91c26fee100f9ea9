package gocl_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/gocl/gocl/gocl"
)

const nativeTypes = "typedef struct { float by; int add; } Change;\n"

// driversBinary takes the driver's own binary out of a saved program, where it is the fifth string.
func driversBinary(t *testing.T, source string) []byte {
	t.Helper()
	rest := must(must(device(t).Build(ctx, source)).Binary())[16:]
	for range 4 {
		rest = rest[8+binary.LittleEndian.Uint64(rest):]
	}
	return rest[8:][:binary.LittleEndian.Uint64(rest)]
}

func TestNativeBinaries(t *testing.T) {
	d := device(t)
	native := driversBinary(t, nativeTypes+`
		kernel void change(global float* x, Change c) { x[get_global_id(0)] = x[get_global_id(0)] * c.by + c.add; }
		kernel void reverse(global float* x, local float* seen) {
			seen[get_local_id(0)] = x[get_global_id(0)];
			barrier(CLK_LOCAL_MEM_FENCE);
			x[get_global_id(0)] = seen[get_local_size(0) - 1 - get_local_id(0)];
		}`)
	reverses := func(t *testing.T, p *gocl.Program) {
		t.Helper()
		x, k := []float32{1, 2, 3, 4}, must(p.Kernel("reverse"))
		mustDo(t, k.Run(ctx, gocl.Over(4).Group(4), x, gocl.Local[float32](4)))
		wantSame(t, x, []float32{4, 3, 2, 1})
		wantError(t, k.Run(ctx, gocl.Over(4).Group(4), []int32{1}, gocl.Local[float32](4)), "int32 does not match float")
	}

	t.Run("declared", func(t *testing.T) {
		p, err := d.BuildNative(ctx, native, nativeTypes+`
			#define EXPORT kernel
			EXPORT void change(global NUMBER* x, Change c);
			__kernel void reverse(global float* x, local float* seen) __attribute__((vec_type_hint(float)));`, gocl.Define("NUMBER", "float"))
		mustDo(t, err)
		x := random(70_001)
		want := tabulate(len(x), func(i int) float32 { return 2*x[i] + 1 })
		mustDo(t, must(p.Kernel("change")).Run(ctx, gocl.Over(len(x)), x, struct {
			By  float32
			Add int32
		}{2, 1}))
		wantSame(t, x, want)
		reverses(t, p)
		reverses(t, must(d.BuildBinary(ctx, must(p.Binary()))))
	})
	t.Run("asked", func(t *testing.T) {
		p, err := d.BuildNative(ctx, native, "")
		if errors.Is(err, gocl.ErrUnsupported) {
			wantError(t, err, "give the kernels' declarations")
			return
		}
		mustDo(t, err)
		reverses(t, p)
		wantError(t, errorOf(d.BuildNative(ctx, native, "kernel void reverse(global int* x, local float* seen);")), "parameter 1 of kernel reverse", "int*", "float*")
		wantError(t, errorOf(d.BuildNative(ctx, native, "kernel void reverse(global float* x, ulong seen);")), "parameter 2 of kernel reverse")
	})
	t.Run("refused", func(t *testing.T) {
		wantError(t, errorOf(d.BuildNative(ctx, native, "kernel void other(int x);")), "no kernel other", "reverse")
		wantError(t, errorOf(d.BuildNative(ctx, native, "kernel void reverse(global float* x);")), "declared with 1", "has 2")
		wantError(t, errorOf(d.BuildNative(ctx, native, nativeTypes)), "no kernel")
		wantError(t, errorOf(d.BuildNative(ctx, nil, "")), "empty")
		wantError(t, errorOf(d.BuildNative(ctx, must(must(d.Build(ctx, common)).Binary()), "")), "gocl saved")
		wantError(t, errorOf(d.BuildNative(ctx, bytes.Repeat([]byte("no binary "), 100), "")), "binary")
		if bytes.HasPrefix(native, []byte("poclbin")) || bytes.HasPrefix(native, []byte("\x7fELF")) {
			for _, size := range []int{3, 30, 100, len(native) / 2, len(native) - 1} {
				wantError(t, errorOf(d.BuildNative(ctx, native[:size], "")), "cut short")
			}
		}
	})
}

func ExampleDevice_BuildNative() {
	ctx := context.Background()
	device, err := gocl.Open()
	if err != nil {
		panic(err)
	}
	defer device.Close()
	ptx, err := os.ReadFile("scale.ptx")
	if err != nil {
		panic(err)
	}
	program, err := device.BuildNative(ctx, ptx, "kernel void scale(global float* x, float by);")
	if err != nil {
		fmt.Println(err)
		return
	}
	defer program.Close()
	fmt.Println(program.Kernels())
}
