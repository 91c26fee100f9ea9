package main

import (
	"bytes"
	"image"
	"image/draw"
	"math/rand/v2"
	"slices"
)

// Data repeats a random block, which is far quicker than drawing a gigabyte. The block's length is prime,
// so that a misplaced chunk still shows.
const randomPeriod = 65521

func repeatPeriod[T any](s []T, period int) {
	for filled := period; filled < len(s); {
		filled += copy(s[filled:], s[:filled])
	}
}

func randomSlice[T any](n int, draw func() T) []T {
	s := make([]T, n)
	for i := range min(n, randomPeriod) {
		s[i] = draw()
	}
	repeatPeriod(s, randomPeriod)
	return s
}

func randomFloats(n int) []float32 {
	return randomSlice(n, func() float32 { return 0.5 + rand.Float32() })
}

func randomBytes(n int) []byte { return randomSlice(n, func() byte { return byte(rand.Uint32()) }) }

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

func product(dims []int) int {
	n := 1
	for _, d := range dims {
		n *= d
	}
	return n
}

func expect(right bool) {
	if !right {
		panic("the result is wrong")
	}
}

func verifySquares(in, out []float32) {
	expect(slices.EqualFunc(in, out, func(x, square float32) bool { return square == x*x }))
	clear(out)
}

func verifyBytes(want, got []byte) {
	expect(bytes.Equal(want, got))
	clear(got)
}
