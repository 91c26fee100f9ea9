package main

import (
	"image"

	"github.com/gocl/gocl/gocl"
)

func inverting(name string, in image.Image, invert func(image.Image) (*image.RGBA, error)) *contender {
	var out *image.RGBA
	return calling(name,
		func() (err error) { out, err = invert(in); return err },
		func() error { return verifyInverted(in, out) })
}

// imageRoundTrip is plain, through images made once.
func (b *bench) imageRoundTrip(width, height int) func(in, out *image.RGBA) (*image.RGBA, error) {
	src, dst := b.plain.NewImage(width, height), b.plain.NewImage(width, height)
	kernel, items := b.baseline.Kernel("invert", src, dst), []int{width, height}
	return func(in, out *image.RGBA) (*image.RGBA, error) {
		src.Write(in.Pix)
		kernel.Launch(items, nil)
		dst.Read(out.Pix)
		return out, b.plain.Err()
	}
}

// invert filters a 4K frame. Plain converts other types with image/draw, into an image that it keeps.
func invert[I image.Image](randomImage func(width, height int) I) func(*bench) []row {
	return func(b *bench) []row {
		width, height := max(b.scaled(3840), 64), b.scaled(2160)
		var in image.Image = randomImage(width, height)
		execute := func(in image.Image) (*image.RGBA, error) {
			return gocl.ExecuteImage(b.source, "invert", gocl.Best, gocl.Best, in)
		}
		scratch := image.NewRGBA(in.Bounds())
		roundTrip := b.imageRoundTrip(width, height)
		r := row{
			gocl: inverting("gocl", in, execute),
			plain: inverting("plain", in, func(in image.Image) (*image.RGBA, error) {
				return roundTrip(asRGBA(in, scratch), image.NewRGBA(in.Bounds()))
			}),
		}
		if _, ok := in.(*image.RGBA); ok {
			r.pyopencl = b.inPython("invert", width, height)
		} else {
			r.references = []*contender{inverting("RGBA", randomRGBA(width, height), execute)}
		}
		return []row{r}
	}
}
