package gocl_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/gocl/gocl/gocl"
)

const copyingPixels = `kernel void copy(read_only image2d_t in, write_only image2d_t out) {
	int2 at = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(out, at, read_imagef(in, at));
}`

// negative has a SubImage method that gives other pixels than its own.
type negative struct{ *image.Gray16 }

func (n negative) At(x, y int) color.Color { return color.Gray16{Y: ^n.Gray16At(x, y).Y} }

func TestGroupsSplitAnImageOfAnotherType(t *testing.T) {
	if !device(t).Info().Images {
		t.Skip("no images")
	}
	group := must(gocl.BuildGroup(ctx, []*gocl.Device{device(t), ownDevice(t)}, copyingPixels, "copy"))
	defer group.Close()
	img := image.NewGray16(image.Rect(0, 0, 2, 64))
	mustDo(t, group.Run(ctx, gocl.Over(2, 64), gocl.SplitImage(negative{img}), gocl.SplitImage(img)))
	wantSame(t, img.Pix, tabulate(256, func(int) byte { return 255 }))
	wantError(t, group.Run(ctx, gocl.Over(2, 64), gocl.SplitImage(img), gocl.SplitImage(negative{img})), "can write only")
}

func TestAlphaIsChangedAtTheDepthOfTheOutput(t *testing.T) {
	if !device(t).Info().Images {
		t.Skip("no images")
	}
	faint := color.NRGBA{200, 100, 50, 2}
	in, out := image.NewNRGBA(image.Rect(0, 0, 1, 1)), image.NewRGBA64(image.Rect(0, 0, 1, 1))
	in.SetNRGBA(0, 0, faint)
	mustDo(t, kernel(t, copyingPixels, "copy").Run(ctx, gocl.Over(1, 1), in, out))
	wantSame(t, []color.Color{out.At(0, 0)}, []color.Color{color.RGBA64Model.Convert(faint)})
}
