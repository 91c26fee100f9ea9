package gocl_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// The other library is gocl itself here. The test in C brings objects made with plain OpenCL.
func TestHandlesComeIn(t *testing.T) {
	owner := must(gocl.Open())
	if owner.IsIsolated() {
		wantKind(t, errorOf(gocl.Open(gocl.WithContext(8, 0))), gocl.ErrUnsupported)
		wantKind(t, errorOf(gocl.BufferFromHandle[float32](owner, 8, 1)), gocl.ErrUnsupported)
		return
	}
	guest := ownDevice(t, gocl.WithContext(owner.ContextHandle(), owner.Handle()))
	values := random(4096)
	theirs := must(gocl.BufferOf(owner, values))
	tail := must(theirs.Slice(1024, 4096))
	for _, d := range []*gocl.Device{guest, owner} {
		whole, part := must(gocl.BufferFromHandle[float32](d, theirs.Handle(), 4096)), must(gocl.BufferFromHandle[float32](d, tail.Handle(), 2048))
		mustDo(t, kernelOn(t, d, common, "increment").Run(ctx, gocl.Over(10), must(part.Slice(1024, 1034))))
		mustDo(t, part.CopyTo(ctx, must(whole.Slice(1025, 3073)))) // they overlap
		for i := range 10 {
			values[2048+i]++
		}
		copy(values[1025:], values[1024:3072])
		wantSame(t, contents(t, theirs), values)
	}

	// The owner's pool must not hand the memory out again.
	alone := must(gocl.BufferOf(owner, values))
	ours := must(gocl.BufferFromHandle[float32](guest, alone.Handle(), 4096))
	mustDo(t, alone.Close())
	must(gocl.NewBuffer[float32](owner, 4096))
	wantError(t, errorOf(gocl.BufferFromHandle[float64](guest, theirs.Handle(), 4096)), "take 32768 bytes")
	wantError(t, errorOf(gocl.BufferFromHandle[float32](device(t), theirs.Handle(), 1)), "another context")
	wantError(t, errorOf(gocl.BufferFromHandle[float32](guest, 0, 1)), "not a cl_mem")
	wantError(t, errorOf(gocl.ImageFromHandle(guest, theirs.Handle())), "not an image")
	wantError(t, errorOf(gocl.Open(gocl.WithContext(0, 0))), "not a cl_context")
	wantError(t, errorOf(gocl.Open(gocl.WithContext(owner.ContextHandle(), 7))), "not a cl_device_id")
	wantError(t, errorOf(gocl.BufferFromHandle[byte](guest, must(gocl.NewBuffer[byte](owner, 1000)).Handle(), 1001)), "holds 1000")
	if parts, err := owner.Partition(1); err == nil {
		if units := ownDevice(t, gocl.WithContext(parts[0].ContextHandle(), parts[0].Handle())).Info().ComputeUnits; units != 1 {
			t.Errorf("a sub-device has %d compute units", units)
		}
	}
	wantKind(t, errorOf(gocl.Open(gocl.WithContext(owner.ContextHandle(), 0), gocl.Isolated())), gocl.ErrUnsupported)
	mustDo(t, owner.Close())
	wantSame(t, contents(t, ours), values)
}

func TestImageHandlesComeIn(t *testing.T) {
	owner := device(t)
	if owner.IsIsolated() || !owner.Info().Images {
		wantKind(t, errorOf(gocl.ImageFromHandle(ownDevice(t, gocl.Isolated()), 8)), gocl.ErrUnsupported)
		return
	}
	guest := ownDevice(t, gocl.WithContext(owner.ContextHandle(), 0))
	for _, spec := range []gocl.ImageSpec{
		{Width: 3, Height: 2}, {Shape: gocl.Image1D, Width: 6}, {Shape: gocl.Image1DArray, Width: 2, Height: 3},
		{Shape: gocl.Image3D, Width: 1, Height: 2, Depth: 3}, {Shape: gocl.Image2DArray, Width: 3, Height: 1, Depth: 2},
	} {
		theirs := must(gocl.NewBlankImage(owner, spec))
		pixels, got := tabulate(24, func(i int) byte { return byte(i) }), make([]byte, 24)
		mustDo(t, theirs.Write(ctx, pixels))
		ours := must(gocl.ImageFromHandle(guest, theirs.Handle()))
		mustDo(t, ours.Read(ctx, got))
		wantSame(t, got, pixels)
		wantSame(t, []gocl.ImageSpec{ours.Spec()}, []gocl.ImageSpec{theirs.Spec()})
		wantError(t, errorOf(gocl.BufferFromHandle[byte](guest, theirs.Handle(), 1)), "not a buffer")
	}
}

func TestOneImageIsNotInputAndOutput(t *testing.T) {
	d := device(t)
	if !d.Info().Images {
		t.Skip("no images")
	}
	k := kernel(t, `kernel void copy(read_only image2d_t in, write_only image2d_t out) { write_imagef(out, (int2)0, read_imagef(in, (int2)0)); }`, "copy")
	img := must(gocl.NewBlankImage(d, gocl.ImageSpec{Width: 2, Height: 2}))
	wantError(t, k.Run(ctx, gocl.Over(1), img, img), "argument 2", "the same image is read as in")
}

func TestWithCheckIsForOneDevice(t *testing.T) {
	d := ownDevice(t, gocl.WithCheck())
	if !pools(d) {
		t.Skip("the simulator reports overruns itself")
	}
	wantError(t, kernelOn(t, d, common, "increment").Run(ctx, gocl.Over(5), make([]float32, 4)), "values")
}

func TestMemoryBudgetTakesUnits(t *testing.T) {
	for text, bytes := range map[string]int{"4096": 4096, "8k": 8 << 10, "2M": 2 << 20, "1.5 MiB": 3 << 19, "0.001GB": 1 << 30 / 1000} {
		t.Setenv("GOCL_MEMORY", text)
		wantError(t, errorOf(gocl.NewBuffer[byte](ownDevice(t), bytes+1)), fmt.Sprint("budget of ", bytes, " "))
	}
	for _, text := range []string{"G", "-1G", "2X", "1.5", "2iB", "1e9", "1..5G", "99999999999T"} {
		t.Setenv("GOCL_MEMORY", text)
		wantError(t, errorOf(gocl.Open()), "GOCL_MEMORY="+text, "512M")
	}
}

func ExampleBufferFromHandle() {
	ctx := context.Background()
	var clContext, clDevice, clMem uintptr // from another OpenCL library, which has finished its commands

	device, err := gocl.Open(gocl.WithContext(clContext, clDevice))
	if err != nil {
		panic(err)
	}
	defer device.Close()
	buffer, err := gocl.BufferFromHandle[float32](device, clMem, 1024)
	if err == nil {
		defer buffer.Close()
		err = buffer.Fill(ctx, 1)
	}
	fmt.Println(err)
}
