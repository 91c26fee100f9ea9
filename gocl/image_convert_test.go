package gocl_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"

	"github.com/gocl/gocl/gocl"
)

type croppable interface {
	image.Image
	SubImage(image.Rectangle) image.Image
}

// scramble fills byte slices with noise.
func scramble(rng *rand.Rand, slices ...[]byte) {
	for _, s := range slices {
		for i := range s {
			s[i] = byte(rng.Uint32())
		}
	}
}

// noisyImages gives an image of every type that the engine converts itself, by name.
func noisyImages(rng *rand.Rand, r image.Rectangle) map[string]croppable {
	rgba, nrgba, rgba64, nrgba64 := image.NewRGBA(r), image.NewNRGBA(r), image.NewRGBA64(r), image.NewNRGBA64(r)
	gray, gray16, cmyk, paletted := image.NewGray(r), image.NewGray16(r), image.NewCMYK(r), image.NewPaletted(r, nil)
	alpha, alpha16 := image.NewAlpha(r), image.NewAlpha16(r)
	scramble(rng, alpha.Pix, alpha16.Pix, rgba.Pix, nrgba.Pix, rgba64.Pix, nrgba64.Pix, gray.Pix, gray16.Pix, cmyk.Pix, paletted.Pix)
	for range 256 {
		var c [4]byte
		scramble(rng, c[:])
		paletted.Palette = append(paletted.Palette, color.NRGBA{R: c[0], G: c[1], B: c[2], A: c[3]})
	}
	all := map[string]croppable{
		"RGBA": rgba, "NRGBA": nrgba, "RGBA64": rgba64, "NRGBA64": nrgba64,
		"Gray": gray, "Gray16": gray16, "Alpha": alpha, "Alpha16": alpha16, "CMYK": cmyk, "Paletted": paletted,
	}
	for ratio := image.YCbCrSubsampleRatio444; ratio <= image.YCbCrSubsampleRatio410; ratio++ {
		m := image.NewYCbCr(r, ratio)
		// NewYCbCr allocates too few samples for some negative bounds.
		samples := m.COffset(r.Max.X-1, r.Max.Y-1) + 1
		m.Cb, m.Cr = make([]byte, samples), make([]byte, samples)
		scramble(rng, m.Y, m.Cb, m.Cr)
		all[ratio.String()] = m
	}
	return all
}

func checkConvertsAsDraw(t *testing.T, name string, src image.Image) {
	t.Helper()
	want := image.NewRGBA(src.Bounds())
	draw.Draw(want, want.Rect, src, want.Rect.Min, draw.Src)
	onDevice, err := gocl.NewImage(device(t), src)
	mustDo(t, err)
	defer onDevice.Close()
	checkSameImage(t, fmt.Sprintf("%s %v", name, want.Rect), must(onDevice.RGBA(ctx)), want)
	if spec := onDevice.Spec(); spec.Format.Type == gocl.Unorm16 {
		narrow := must(gocl.NewBlankImage(device(t), gocl.ImageSpec{Width: spec.Width, Height: spec.Height}))
		defer narrow.Close()
		mustDo(t, narrow.Write(ctx, src))
		wantSame(t, must(narrow.RGBA(ctx)).Pix, want.Pix)
	}
}

func checkSameImage(t *testing.T, name string, got, want *image.RGBA) {
	t.Helper()
	if got.Rect != want.Rect {
		t.Fatalf("%s: the bounds are %v, want %v", name, got.Rect, want.Rect)
	}
	if bytes.Equal(got.Pix, want.Pix) {
		return
	}
	for y := want.Rect.Min.Y; y < want.Rect.Max.Y; y++ {
		for x := want.Rect.Min.X; x < want.Rect.Max.X; x++ {
			if got.At(x, y) != want.At(x, y) {
				t.Fatalf("%s: pixel (%d, %d) is %v, want %v", name, x, y, got.At(x, y), want.At(x, y))
			}
		}
	}
	t.Fatalf("%s: bytes between the rows differ", name)
}

func TestConversionMatchesDrawAtAnyOriginAndCrop(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	within := func(r image.Rectangle) image.Point {
		return r.Min.Add(image.Pt(rng.IntN(r.Dx()), rng.IntN(r.Dy())))
	}
	for range 40 {
		origin := within(image.Rect(-50, -12, 20, 8))
		bounds := image.Rectangle{Min: origin, Max: origin.Add(within(image.Rect(1, 1, 80, 12)))}
		crop := image.Rectangle{Min: within(bounds), Max: within(bounds)}.Canon()
		crop.Max = crop.Max.Add(image.Pt(1, 1))
		for name, src := range noisyImages(rng, bounds) {
			checkConvertsAsDraw(t, name, src)
			checkConvertsAsDraw(t, "part of "+name, src.SubImage(crop))
		}
	}
}

// The image is wide enough for several runs of chroma, and large enough for several threads.
func TestConversionMatchesDrawInBands(t *testing.T) {
	for name, src := range noisyImages(rand.New(rand.NewPCG(3, 4)), image.Rect(-1031, -37, 1102, 34)) {
		checkConvertsAsDraw(t, name, src)
	}
}

func TestConversionMatchesDrawForEveryColourAndAlpha(t *testing.T) {
	bounds := image.Rect(0, 0, 256, 256)
	nrgba := image.NewNRGBA(bounds)
	for i := range 256 * 256 {
		copy(nrgba.Pix[4*i:], []byte{byte(i), ^byte(i), byte(i + 85), byte(i >> 8)})
	}
	checkConvertsAsDraw(t, "NRGBA", nrgba)
	checkConvertsAsDraw(t, "CMYK", &image.CMYK{Pix: nrgba.Pix, Stride: nrgba.Stride, Rect: bounds})

	// Opaque and nearly opaque 16-bit colours are where an inexact division by 0xffff would show.
	deep := image.NewNRGBA64(bounds)
	for i := range 256 * 256 {
		c := uint16(i)
		deep.SetNRGBA64(i%256, i/256, color.NRGBA64{R: c, G: c << 8, B: 0xffff, A: 0xffff - c%3})
	}
	checkConvertsAsDraw(t, "NRGBA64", deep)
}

func TestConversionMatchesDrawForOtherImageTypes(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	bounds := image.Rect(3, -2, 20, 9)
	withAlpha := image.NewNYCbCrA(bounds, image.YCbCrSubsampleRatio420)
	scramble(rng, withAlpha.Y, withAlpha.Cb, withAlpha.Cr, withAlpha.A)
	for name, src := range noisyImages(rng, bounds) {
		checkConvertsAsDraw(t, "a wrapped "+name, struct{ image.Image }{src})
	}
	checkConvertsAsDraw(t, "NYCbCrA", withAlpha)
}

func BenchmarkConversion(b *testing.B) {
	bounds := image.Rect(0, 0, 3840, 2160)
	onDevice := must(gocl.NewBlankImage(device(b), gocl.ImageSpec{Width: bounds.Dx(), Height: bounds.Dy()}))
	for name, src := range noisyImages(rand.New(rand.NewPCG(7, 8)), bounds) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustDo(b, onDevice.Write(ctx, src))
			}
		})
	}
}
