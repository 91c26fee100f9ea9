package gocl_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// It reads what another work-item overwrites, should the two images be one.
const flipAndInvert = `
kernel void k(read_only image2d_t in, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, 1.0f - read_imagef(in, get_image_dim(in) - 1 - at));
}`

// drawFlippedAndInverted does what flipAndInvert does over `grid`.
func drawFlippedAndInverted(dst *image.RGBA, src image.Image, grid image.Point) {
	in := cloneRGBA(src)
	for y := range grid.Y {
		for x := range grid.X {
			c := in.RGBAAt(in.Rect.Max.X-1-x, in.Rect.Max.Y-1-y)
			dst.SetRGBA(dst.Rect.Min.X+x, dst.Rect.Min.Y+y, color.RGBA{R: ^c.R, G: ^c.G, B: ^c.B, A: ^c.A})
		}
	}
}

func cloneRGBA(src image.Image) *image.RGBA {
	clone := image.NewRGBA(src.Bounds())
	draw.Draw(clone, clone.Rect, src, clone.Rect.Min, draw.Src)
	return clone
}

func TestInlineImagesInTheCallersMemory(t *testing.T) {
	size := image.Pt(96, 80)
	grid := gocl.Over(size.X, size.Y-3).Group(32, 1) // the last rows keep what they held
	part := func(of *image.RGBA, at image.Point) *image.RGBA {
		return of.SubImage(image.Rectangle{Max: size}.Add(at)).(*image.RGBA)
	}
	for _, path := range imagePaths(t) {
		for name, at := range map[string]image.Point{
			"apart": {5, 100}, "side by side": {101, 1}, "overlapping": {20, 9}, "the same": {3, 1},
		} {
			sheet := noisyRGBA(rand.New(rand.NewPCG(5, 5)), 201, 190)
			// Rows that start at odd addresses.
			sheet.Pix, sheet.Stride, sheet.Rect.Max.X = sheet.Pix[1:], sheet.Stride-1, 200
			want := *sheet
			want.Pix = append([]byte(nil), sheet.Pix...)
			drawFlippedAndInverted(part(&want, at), part(&want, image.Pt(3, 1)), size.Sub(image.Pt(0, 3)))
			before := path.Stats()
			path.launch(t, flipAndInvert, true, grid, part(sheet, image.Pt(3, 1)), part(sheet, at))
			checkSameImage(t, name, sheet, &want)
			after := path.Stats()
			copied := after.BytesToDevice - before.BytesToDevice + after.BytesToHost - before.BytesToHost
			if path.inline && name == "apart" && path.SharesMemory() && copied != 0 {
				t.Errorf("%d bytes were copied, want none", copied)
			}
		}
	}
}

func TestInlineImagesWithDeviceImagesAndConversion(t *testing.T) {
	bounds := image.Rect(0, 0, 96, 80)
	grid := gocl.Over(96, 80).Group(32, 1)
	photo := noisyImages(rand.New(rand.NewPCG(6, 6)), bounds)[image.YCbCrSubsampleRatio420.String()]
	flipped := image.NewRGBA(bounds)
	drawFlippedAndInverted(flipped, photo, bounds.Max)
	cancellable, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, path := range imagePaths(t) {
		k := kernelOn(t, path.Device, flipAndInvert, "k")
		first := must(gocl.NewBlankImage(path.Device, gocl.ImageSpec{Width: 96, Height: 80}))
		second := must(gocl.NewBlankImage(path.Device, first.Spec()))
		// The driver's own commands must see what an inline kernel wrote, and the other way round. A worker keeps
		// images this small to itself.
		corner := gocl.Box{Of: first, Size: [3]int{7, 5}}
		path.counting(t, !path.IsIsolated(), func() error {
			return path.Do(ctx, k.Call(grid, photo, first), gocl.Fill(corner, gocl.Float4{1, 1, 1, 1}), k.Call(grid, first, second))
		})
		want := cloneRGBA(photo)
		draw.Draw(want, image.Rect(96-7, 80-5, 96, 80), image.Transparent, image.Point{}, draw.Src)
		checkSameImage(t, "there and back", must(second.RGBA(ctx)), want)

		for range 3 {
			got := image.NewRGBA(bounds)
			path.counting(t, true, func() error { return k.Run(cancellable, grid, photo, got) })
			checkSameImage(t, "with a context", got, flipped)
		}

		floats := must(gocl.NewBlankImage(path.Device, gocl.ImageSpec{Width: 96, Height: 80, Format: gocl.Format{Type: gocl.SingleFloat}}))
		got := image.NewRGBA(bounds)
		path.counting(t, !path.IsIsolated(), func() error { return path.Do(ctx, k.Call(grid, photo, floats), k.Call(grid, floats, got)) })
		checkSameImage(t, "through floats", got, cloneRGBA(photo))
	}
}

func TestInlineResultIsZeroWhereNotWritten(t *testing.T) {
	// The name is a built-in function's, so PoCL knows the kernel by another.
	const source = `
kernel void step(int rows, write_only image2d_t out) {
  if (get_global_id(1) < rows) write_imagef(out, (int2)(get_global_id(0), get_global_id(1)), (float4)(1));
}`
	before := gocl.Stats().InlineImageLaunches
	// So small a result passes through memory that the call before has filled.
	for _, rows := range []int{16, 2} {
		got, err := gocl.ExecuteImage(source, "step", gocl.Best, gocl.Best, rows, gocl.Over(32, 16).Group(32, 1))
		mustDo(t, err)
		want := image.NewRGBA(image.Rect(0, 0, 32, 16))
		draw.Draw(want, image.Rect(0, 0, 32, rows), image.White, image.Point{}, draw.Src)
		checkSameImage(t, "the result", got, want)
	}
	if launches := gocl.Stats().InlineImageLaunches - before; imagePaths(t)[0].inline && launches != 2 {
		t.Errorf("%d launches took the inline path, want 2", launches)
	}
}

func TestInlineImagesOnASubDevice(t *testing.T) {
	whole := imagePaths(t)[0]
	t.Setenv("GOCL_INLINE_IMAGES", "1")
	parts, err := whole.Partition(1)
	if errors.Is(err, gocl.ErrUnsupported) && whole.Info().MaxSubDevices < 2 {
		return
	}
	mustDo(t, err)
	for _, part := range parts {
		defer func() { mustDo(t, part.Close()) }()
	}
	if parts[0].Info().Images {
		checkFlipsAndInverts(t, imagePath{parts[0], whole.inline})
		return
	}
	// PoCL would end the process. The program still builds, for the sake of its other kernels.
	img := image.NewRGBA(image.Rect(0, 0, 1, 1))
	k := kernelOn(t, parts[0], flipAndInvert, "k")
	for _, arg := range []*image.RGBA{img, {}} {
		wantKind(t, k.Run(ctx, gocl.Over(1, 1), arg, arg), gocl.ErrUnsupported)
	}
	wantKind(t, errorOf(gocl.NewImage(parts[0], img)), gocl.ErrUnsupported)
}

func checkFlipsAndInverts(t *testing.T, path imagePath) {
	t.Helper()
	in := noisyRGBA(rand.New(rand.NewPCG(8, 8)), 96, 80)
	got, want := image.NewRGBA(in.Rect), image.NewRGBA(in.Rect)
	drawFlippedAndInverted(want, in, in.Rect.Max)
	path.launch(t, flipAndInvert, true, gocl.Over(96, 80).Group(32, 1), in, got)
	checkSameImage(t, "the result", got, want)
}
