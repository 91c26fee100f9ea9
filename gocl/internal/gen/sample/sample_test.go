package sample

import (
	"context"
	"errors"
	"image"
	"slices"
	"testing"
	"unsafe"

	"github.com/gocl/gocl/gocl"
)

func build[K interface{ Close() error }](
	t *testing.T, builder func(context.Context, *gocl.Device, ...gocl.BuildOption) (K, error),
) (*gocl.Device, K) {
	t.Helper()
	dev, err := gocl.Open()
	if err != nil {
		t.Fatal(err)
	}
	kernels, err := builder(t.Context(), dev)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(kernels.Close(), dev.Close()); err != nil {
			t.Error(err)
		}
	})
	return dev, kernels
}

func TestStructsReachTheKernelFieldByField(t *testing.T) {
	_, k := build(t, BuildParticles)
	step := Particle{Type: 1, Id: 1 << 40, Mass: 1.5, Ends: [2]Place{1: {Level: -2, At: gocl.Float3{3, 4, 5}}}}
	step.Grid[5], step.Charge.Value.Bytes[3] = 6, 7
	particles := make([]Particle, 3)
	if err := k.ShiftAll(t.Context(), gocl.Over(len(particles)), particles, step); err != nil {
		t.Fatal(err)
	}
	want := step
	want.Mass *= 2
	particles[2].Ends[1].At[3] = 0 // a float3's fourth lane is undefined
	if particles[2] != want {
		t.Errorf("got %+v, want %+v", particles[2], want)
	}
}

func TestKernelFromAMacroOnABuffer(t *testing.T) {
	dev, k := build(t, BuildParticles)
	values := []gocl.Int2{{1, 2}, {3, 4}}
	buffer, err := gocl.BufferOf(dev, values)
	if err != nil {
		t.Fatal(err)
	}
	err = dev.Do(t.Context(), k.ScaleCall(gocl.Over(2), buffer, gocl.Int2{10, -1}), gocl.Copy(values, buffer))
	if err != nil || !slices.Equal(values, []gocl.Int2{{10, -2}, {30, -4}}) {
		t.Errorf("got %v, %v", values, err)
	}
}

func TestNamesThatGoReserves(t *testing.T) {
	_, k := build(t, BuildAwkward)
	sum := []float32{0}
	err := k.Close_(t.Context(), gocl.Task(), []int32{1}, 2, 4, 1, []Particle{{Mass: 8}}, []int16{16}, sum)
	if err != nil || sum[0] != 131 {
		t.Errorf("got %v, %v", sum, err)
	}
}

func TestPackedStructsAndArraysFromAComputedInclude(t *testing.T) {
	_, k := build(t, BuildAwkward)
	rows := make([][6]int32, 2)
	err := k.Unpack(t.Context(), gocl.Task(), []Packed{1: {Tag: 9, Count: [4]byte{1, 1}}}, rows)
	if err != nil || rows[1][5] != 257 {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestStructsThatPointToThemselvesAndEachOther(t *testing.T) {
	_, k := build(t, BuildAwkward)
	nodes := []Node{{Value: 1, Children: [2]uint64{1: 1 << 40}, Rows: 16}, {Value: 2}, {Value: 4}}
	owners, sum := []Owner{{Weight: 10}}, []int32{0}
	if err := k.Walk(t.Context(), gocl.Task(), nodes, 3, owners, sum); err != nil || sum[0] != 70 {
		t.Fatalf("got %v, %v", sum, err)
	}
	if first := nodes[0]; first.Next-owners[0].First != uint64(unsafe.Sizeof(first)) || first.Children[1] != 1<<40 {
		t.Errorf("got %+v and %+v", nodes, owners)
	}
}

func TestImagesAndSamplers(t *testing.T) {
	_, k := build(t, BuildAwkward)
	picture := &image.Gray{Pix: []uint8{10, 20}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)}
	mirrored := image.NewRGBA(picture.Rect)
	err := k.Mirror(t.Context(), gocl.Over(2, 1), picture, gocl.Sampler{}, mirrored)
	if err != nil || !slices.Equal(mirrored.Pix, []uint8{20, 20, 20, 255, 10, 10, 10, 255}) {
		t.Errorf("got %v, %v", mirrored.Pix, err)
	}
}
