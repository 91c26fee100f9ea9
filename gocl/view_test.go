package gocl_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

const onBytes = `
kernel void twice(global uchar* bytes, int offset) { ((global float*)(bytes + offset))[get_global_id(0)] *= 2; }
kernel void twice4(global float* x) { ((global float4*)x)[get_global_id(0)] *= 2; }
kernel void twice_each4(global float4* x) { x[get_global_id(0)] *= 2; }`

func TestViewSharesItsBytes(t *testing.T) {
	floats := must(gocl.BufferOf(device(t), []float32{1, 2, 3, 4}))
	bytes := must(gocl.View[byte](floats))
	defer bytes.Close()
	mustDo(t, kernel(t, onBytes, "twice").Run(ctx, gocl.Over(3), bytes, 4))
	wantSame(t, contents(t, floats), []float32{1, 4, 6, 8})

	mustDo(t, floats.Close())
	wantSame(t, contents(t, bytes), must(binary.Append(nil, binary.NativeEndian, []float32{1, 4, 6, 8})))
	type pair struct{ X, Y float32 }
	tail := must(gocl.View[pair](must(bytes.Slice(8, 16))))
	mustDo(t, tail.Fill(ctx, pair{-1, -2}))
	wantSame(t, contents(t, must(gocl.View[gocl.Float4](bytes))), []gocl.Float4{{1, 4, -1, -2}})
	wantSame(t, contents(t, must(gocl.View[uint32](tail))), []uint32{math.Float32bits(-1), math.Float32bits(-2)})
	wantSame(t, contents(t, must(gocl.View[float64](must(bytes.Slice(3, 3))))), nil)
}

func TestViewIsRefused(t *testing.T) {
	bytes := must(gocl.NewBuffer[byte](device(t), 10))
	wantError(t, errorOf(gocl.View[float32](bytes)), "10 bytes", "whole number of float")
	wantError(t, errorOf(gocl.View[float32](must(bytes.Slice(2, 10)))), "starts at byte 2", "multiple of 4")
	wantError(t, errorOf(gocl.View[string](bytes)), "string")
	if errorOf(gocl.View[struct{}](bytes)) == nil {
		t.Error("got a view of elements with no size")
	}
	mustDo(t, bytes.Close())
	wantKind(t, errorOf(gocl.View[int16](bytes)), gocl.ErrClosed)
	wantKind(t, errorOf(gocl.View[int16, byte](nil)), gocl.ErrClosed)
}

// Each word that is written covers bytes that later words have yet to read.
func TestAlgoSeesThatViewsOverlap(t *testing.T) {
	words, before, want := must(gocl.NewBuffer[uint32](device(t), 64)), make([]uint8, 64), make([]uint32, 64)
	for i := range before {
		before[i], want[i] = uint8(i+1), uint32(i+1)
	}
	bytes := must(must(gocl.View[uint8](words)).Slice(0, 64))
	mustDo(t, bytes.Write(ctx, before))
	mustDo(t, algo.Map(ctx, words, "b", algo.Vars{"b": bytes}))
	wantSame(t, contents(t, words), want)
}

func TestVectorsFeedAPointerToTheirScalar(t *testing.T) {
	k := kernel(t, common, "increment")
	slice := []gocl.Float2{{1, 2}, {3, 4}}
	buffer := must(gocl.BufferOf(device(t), slice))
	mustDo(t, k.Run(ctx, gocl.Over(3), buffer))
	mustDo(t, k.Run(ctx, gocl.Over(3), slice))
	wantSame(t, contents(t, buffer), []gocl.Float2{{2, 3}, {4, 4}})
	wantSame(t, slice, []gocl.Float2{{2, 3}, {4, 4}})
	wantError(t, k.Run(ctx, gocl.Over(1), []gocl.Int2{{}}), "Int2 does not match float")
}

func TestUnalignedSlices(t *testing.T) {
	const n = 1 << 18
	d := ownDevice(t)
	values := random(n + 8)
	whole, out := must(gocl.BufferOf(d, values)), must(gocl.NewBuffer[float32](d, n))
	part := must(whole.Slice(1, n+1))
	copied := func(source, name string, items int, args ...any) int64 {
		t.Helper()
		before := d.Stats().BytesRealigned
		mustDo(t, kernelOn(t, d, source, name).Run(ctx, gocl.Over(items), args...))
		return (d.Stats().BytesRealigned - before) / (4 * n)
	}

	read, changed := copied(common, "square", 100, part, out), copied(common, "increment", 100, part)
	isCPU := d.SharesMemory() || os.Getenv("GOCL_ISOLATE") == "1" && d.Info().Type == gocl.CPU
	if inPlace := read == 0; changed != 2*read || read > 1 || !inPlace && (isCPU && pools(d) || strings.HasPrefix(d.Info().Name, "NVIDIA H")) {
		t.Errorf("the slice was copied %d times to be read, and %d times to be changed", read, changed)
	}
	wantSame(t, contents(t, out)[:100], squaresOf(values[1:101]))
	for i := range 100 {
		values[1+i]++
	}
	// These need the alignment of a float4.
	for _, name := range []string{"twice4", "twice_each4"} {
		if times := copied(onBytes, name, 8, part); times != 2 {
			t.Errorf("%s: the slice was copied %d times", name, times)
		}
		for i := range 32 {
			values[1+i] *= 2
		}
	}
	// What is read must not change under the kernel.
	copied(common, "square", 100, part, must(whole.Slice(2, n+2)))
	copy(values[2:], squaresOf(slices.Clone(values[1:101])))
	// Tuning changes no argument.
	must(kernelOn(t, d, common, "increment").Tune(ctx, gocl.Over(4).Group(4), part))
	wantSame(t, contents(t, whole), values)
}

func ExampleView() {
	ctx := context.Background()
	device, err := gocl.Open()
	if err != nil {
		panic(err)
	}
	defer device.Close()
	// Libraries such as OpenCV take any matrix as bytes, with an offset.
	scale, err := device.BuildKernel(ctx, `kernel void scale(global uchar* data, int offset, float by) {
		((global float*)(data + offset))[get_global_id(0)] *= by;
	}`, "scale")
	if err != nil {
		panic(err)
	}
	defer scale.Close()

	floats, err := gocl.BufferOf(device, []float32{1, 2, 3})
	if err != nil {
		panic(err)
	}
	defer floats.Close()
	bytes, err := gocl.View[byte](floats)
	if err != nil {
		panic(err)
	}
	defer bytes.Close()

	result := make([]float32, 3)
	err = device.Do(ctx, scale.Call(gocl.Over(2), bytes, 4, 10), gocl.Copy(result, floats))
	fmt.Println(result, err)
	// Output: [1 20 30] <nil>
}

func TestUnalignedSVMIsRefused(t *testing.T) {
	if d := device(t); d.Info().SVM {
		part := must(must(gocl.NewSVM[float32](d, 64)).Slice(1, 33))
		wantError(t, kernel(t, onBytes, "twice_each4").Run(ctx, gocl.Over(8), part), "multiple of 16 bytes", "not at 4")
	}
}

func TestExecuteGivesScalarsAsVectors(t *testing.T) {
	got := must(gocl.ExecuteAs[gocl.Float2](common, "square", gocl.Best, gocl.Best, []gocl.Float4{{1, 2, 3, 4}}))
	wantSame(t, got, []gocl.Float2{{1, 4}, {9, 16}})
	wantError(t, errorOf(gocl.ExecuteAs[gocl.Float2](common, "square", gocl.Best, gocl.Best, []float32{1, 2, 3})), "3 of float", "whole number")
}

func TestBoxesWithinOneBuffer(t *testing.T) {
	d, values := device(t), tabulate(64, func(i int) int32 { return int32(i) })
	b := must(gocl.BufferOf(d, values))
	mustDo(t, d.Do(ctx, gocl.Copy(must(b.Slice(33, 37)), gocl.Box{Of: b, Size: [3]int{2, 2}, Row: 4})))
	copy(values[33:], []int32{0, 1, 4, 5})
	wantSame(t, contents(t, b), values)
}
