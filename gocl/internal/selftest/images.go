package selftest

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/gocl/gocl/gocl"
)

// An image of this size goes through the staging ring.
var frame = image.Rect(0, 0, 512, 256)

func goImages(t *trial) {
	require(t.dev.Info().Images, "images")
	mirror, grid := need(t.dev.BuildKernel(t.ctx, imageSource, "mirror")), gocl.Over(frame.Dx(), frame.Dy())
	// The rows of a sub-image are neither aligned nor adjacent.
	wider := image.Rect(-3, -1, frame.Dx()+2, frame.Dy()+1)
	converted := &image.NRGBA{Pix: noise(frame).Pix, Stride: 4 * frame.Dx(), Rect: frame}
	for _, in := range []image.Image{noise(frame), noise(wider).SubImage(frame), converted} {
		for _, bounds := range []image.Rectangle{frame, wider} {
			out := noise(bounds)
			want := mirrored(in, out)
			must(mirror.Run(t.ctx, grid, in, out.SubImage(frame)))
			same("a kernel's image", out.Pix, want.Pix)
		}
		result := need(gocl.ExecuteImage(imageSource, "mirror", gocl.Best, gocl.Best, in))
		same("an image that the kernel writes in part", result.Pix, mirrored(in, image.NewRGBA(frame)).Pix)
	}
	both := noise(frame)
	want := mirrored(both, both)
	must(mirror.Run(t.cancellable, grid, both, both))
	same("an image that is read and written", both.Pix, want.Pix)
	if t.dev.Stats().InlineImageLaunches > 0 {
		t.note = "inline"
	}
}

func deviceImages(t *trial) {
	require(t.dev.Info().Images, "images")
	must(need(gocl.NewImage(t.dev, noise(frame))).Close()) // leaves its pixels in the pool
	out := need(gocl.NewBlankImage(t.dev, gocl.ImageSpec{Width: frame.Dx(), Height: frame.Dy()}))
	want := image.NewRGBA(frame)
	verify := func(what string, command gocl.Command) {
		must(t.dev.Do(t.ctx, command))
		same(what, need(out.RGBA(t.ctx)).Pix, want.Pix)
	}
	verify("a new image", gocl.Marker())

	picture := noise(frame)
	in := need(gocl.NewImage(t.dev, picture))
	want = mirrored(picture, want)
	mirror := need(t.dev.BuildKernel(t.ctx, imageSource, "mirror"))
	verify("a kernel's image", mirror.Call(gocl.Over(frame.Dx(), frame.Dy()), in, out))

	area := image.Rect(3, 5, 40, 26)
	box := func(memory any, at image.Point) gocl.Box {
		return gocl.Box{Of: memory, Origin: [3]int{at.X, at.Y}, Size: [3]int{area.Dx(), area.Dy()}}
	}
	draw.Draw(want, area, image.NewUniform(color.RGBA{255, 0, 255, 255}), image.Point{}, draw.Src)
	verify("a box filled", gocl.Fill(box(out, area.Min), [4]float32{1, 0, 1, 1}))
	draw.Draw(want, area, picture, image.Pt(9, 2), draw.Src)
	verify("a box copied between images", gocl.Copy(box(out, area.Min), box(in, image.Pt(9, 2))))
	draw.Draw(want, area, picture, image.Pt(1, 7), draw.Src)
	verify("a box written to an image", gocl.Copy(box(out, area.Min), box(picture, image.Pt(1, 7))))
}

func noise(bounds image.Rectangle) *image.RGBA {
	m := image.NewRGBA(bounds)
	for i := range m.Pix {
		m.Pix[i] = uint8(generator.Uint64())
	}
	return m
}

// mirrored gives what the kernel mirror would make of out.
func mirrored(in image.Image, out *image.RGBA) *image.RGBA {
	source := image.NewRGBA(frame)
	draw.Draw(source, frame, in, image.Point{}, draw.Src)
	result := &image.RGBA{Pix: slices.Clone(out.Pix), Stride: out.Stride, Rect: out.Rect}
	for y := range frame.Dy() {
		for x := range frame.Dx() {
			if c := source.RGBAAt(frame.Dx()-1-x, y); x%3 != 0 {
				result.SetRGBA(x, y, color.RGBA{c.B, c.G, c.R, c.A})
			}
		}
	}
	return result
}
