package main

import (
	"image"

	"github.com/gocl/gocl/gocl"
)

type inverter func(image.Image) *image.RGBA

func inverting(name string, invert inverter, in image.Image) *contender {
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
	src, dst := b.plain.NewImage(items[0], items[1]), b.plain.NewImage(items[0], items[1])
	kernel := b.baseline.Kernel("invert", src, dst)
	return inverting("plain", func(in image.Image) *image.RGBA {
		out := output()
		src.Write(asRGBA(in, scratch).Pix)
		kernel.Launch(items, nil)
		dst.Read(out.Pix)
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
