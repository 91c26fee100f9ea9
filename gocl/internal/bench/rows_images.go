package main

import (
	"image"
	"image/draw"

	"github.com/gocl/gocl/gocl"
)

func randomRGBA(width, height int) *image.RGBA {
	return &image.RGBA{Pix: randomBytes(4 * width * height), Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
}

// randomNRGBA is what decoding a PNG with transparency gives.
func randomNRGBA(width, height int) *image.NRGBA { return (*image.NRGBA)(randomRGBA(width, height)) }

// randomYCbCr is what decoding a common JPEG gives.
func randomYCbCr(width, height int) *image.YCbCr {
	img := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio420)
	img.Y, img.Cb, img.Cr = randomBytes(len(img.Y)), randomBytes(len(img.Cb)), randomBytes(len(img.Cr))
	return img
}

// asRGBA converts into scratch unless the image needs no conversion.
func asRGBA(img image.Image, scratch *image.RGBA) *image.RGBA {
	if rgba, ok := img.(*image.RGBA); ok {
		return rgba
	}
	draw.Draw(scratch, scratch.Rect, img, image.Point{}, draw.Src)
	return scratch
}

func inverting(name string, invert func(image.Image) *image.RGBA, in image.Image) *contender {
	var out *image.RGBA
	return calling(name, func() { out = invert(in) }, func() {
		for i := range out.Pix {
			out.Pix[i] = ^out.Pix[i]
		}
		verifyBytes(asRGBA(in, image.NewRGBA(in.Bounds())).Pix, out.Pix)
	})
}

func executeImage(in image.Image) *image.RGBA {
	return must(gocl.ExecuteImage(mainSource, "invert", gocl.Best, gocl.Best, in))
}

func (b *bench) frameSize() (width, height int) { return max(b.scaled(3840), 64), b.scaled(2160) }

// plainInverting converts other types than RGBA with image/draw, and goes through images made once.
func (b *bench) plainInverting(in image.Image, output func() *image.RGBA) *contender {
	items, scratch := []int{in.Bounds().Dx(), in.Bounds().Dy()}, image.NewRGBA(in.Bounds())
	kernel := b.baseline.Kernel("invert", b.plain.NewImage(items[0], items[1]), b.plain.NewImage(items[0], items[1]))
	return inverting("plain", func(in image.Image) *image.RGBA {
		out := output()
		kernel.RoundTrip(items, nil, out.Pix, asRGBA(in, scratch).Pix)
		return out
	}, in)
}

func invert[I image.Image](randomImage func(width, height int) I) func(*bench) []row {
	return func(b *bench) []row {
		width, height := b.frameSize()
		var in image.Image = randomImage(width, height)
		own, raw := inverting("gocl", executeImage, in), b.plainInverting(in, func() *image.RGBA { return image.NewRGBA(in.Bounds()) })
		if _, ok := in.(*image.RGBA); ok {
			return []row{versus(own, raw, b.inPython("PyOpenCL", "invert", b.source, width, height))}
		}
		return versus(own, raw).beside(inverting("RGBA", executeImage, randomRGBA(width, height)))
	}
}
