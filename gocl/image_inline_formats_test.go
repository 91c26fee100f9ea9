package gocl_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
)

var wideChannels = []gocl.ChannelType{gocl.Unorm16, gocl.HalfFloat, gocl.SingleFloat}

func TestInlineWideFormatsMatchRealImages(t *testing.T) {
	const write = `
kernel void k(global const float4* colours, write_only image2d_t img) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(img, at, colours[at.y * get_image_width(img) + at.x]);
}`
	const width, height, n = 512, 257, 4096 // large enough for a worker to share
	paths, rng := imagePaths(t), rand.New(rand.NewPCG(11, 11))
	if !paths[0].inline {
		t.Skip("the device has no inline path")
	}
	for _, channel := range wideChannels {
		steps := []int{2 * 65535, 4096}[slices.Index(wideChannels, channel)%2] // every other one is a tie
		colours := tabulate(4*width*height, func(int) float32 { return awkwardFloat(rng, steps, 1) })
		var images [2]*gocl.Image
		var stored [2]any
		for i, path := range paths {
			images[i] = must(gocl.NewBlankImage(path.Device, gocl.ImageSpec{Format: gocl.Format{Type: channel}, Width: width, Height: height}))
			path.launch(t, write, true, gocl.Over(width, height).Group(32, 1), colours, images[i])
			if stored[i] = make([]uint16, len(colours)); channel == gocl.SingleFloat {
				stored[i] = make([]byte, 4*len(colours))
			}
			mustDo(t, images[i].Read(ctx, stored[i]))
		}
		if samples, ok := stored[0].([]uint16); ok {
			wantSame(t, samples, stored[1].([]uint16))
		} else {
			wantSame(t, stored[0].([]byte), stored[1].([]byte))
		}
		for _, sampler := range []gocl.Sampler{{}, {Address: gocl.Clamp}, {Address: gocl.Repeat, Normalized: true}} {
			places, ats, bare := readCoordinates(rng, n, [2]int{width, height}, sampler, paths[0].checksBounds())
			var got [2][]gocl.Float4
			for i, path := range paths {
				got[i] = make([]gocl.Float4, 3*n)
				path.launch(t, readEveryWay, true, gocl.Over(n).Group(32), images[i], sampler, places, ats, bare, got[i])
			}
			checkSameFloats(t, got, func(i int) string { return fmt.Sprintf("%v, %+v, read %d", images[0].Spec().Format, sampler, i) })
		}
	}
}

func BenchmarkBlur(b *testing.B) {
	k := kernel(b, `
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void blur(read_only image2d_t in, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++) sum += read_imagef(in, edge, at + (int2)(x, y));
  write_imagef(out, at, sum / 9);
}`, "blur")
	run := func(name string, in, out any) {
		b.Run(name, func(b *testing.B) {
			grid := gocl.Over(1920, 1080).Group(128, 1)
			mustDo(b, k.Run(ctx, grid, in, out))
			for b.Loop() {
				mustDo(b, k.Run(ctx, grid, in, out))
			}
		})
	}
	for _, channel := range append([]gocl.ChannelType{gocl.Unorm8}, wideChannels...) {
		spec := gocl.ImageSpec{Format: gocl.Format{Type: channel}, Width: 1920, Height: 1080}
		run(spec.Format.String(), must(gocl.NewBlankImage(device(b), spec)), must(gocl.NewBlankImage(device(b), spec)))
	}
	for _, kind := range []string{"RGBA", "RGBA64", "Gray16"} {
		run("image."+kind, newSheet(1, kind, image.Pt(1920, 1080)).part, newSheet(2, kind, image.Pt(1920, 1080)).part)
	}
}
