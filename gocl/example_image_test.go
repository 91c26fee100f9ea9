package gocl_test

import (
	"context"
	"fmt"
	"image"
	"image/color"

	"github.com/gocl/gocl/gocl"
)

// A 16-bit image keeps all its bits. The output here has straight (not premultiplied) alpha, so the kernel
// also reads its input with straight alpha.
func ExampleKernel_Run_image() {
	const source = `
		kernel void invert(read_only image2d_t in, write_only image2d_t out) {
			int2 at = (int2)(get_global_id(0), get_global_id(1));
			float4 colour = read_imagef(in, at);
			write_imagef(out, at, (float4)(1.0f - colour.xyz, colour.w));
		}`
	ctx := context.Background()
	dev, err := gocl.Open()
	if err != nil {
		panic(err)
	}
	defer dev.Close()
	invert, err := dev.BuildKernel(ctx, source, "invert")
	if err != nil {
		panic(err)
	}
	defer invert.Close()

	in, out := image.NewNRGBA64(image.Rect(0, 0, 1, 1)), image.NewNRGBA64(image.Rect(0, 0, 1, 1))
	in.SetNRGBA64(0, 0, color.NRGBA64{R: 1, G: 1000, B: 65535, A: 300})
	if err := invert.Run(ctx, gocl.Over(1, 1), in, out); err != nil {
		panic(err)
	}
	fmt.Println(out.At(0, 0))
	// Output: {65534 64535 0 300}
}

// This copies a black image to the device, paints one corner red, and reads the image back.
func ExampleImage() {
	ctx := context.Background()
	device, err := gocl.Open()
	if err != nil {
		panic(err)
	}
	defer device.Close()
	canvas, err := gocl.NewImage(device, image.NewGray(image.Rect(0, 0, 4, 4)))
	if err != nil {
		panic(err)
	}
	defer canvas.Close()

	corner := gocl.Box{Of: canvas, Size: [3]int{2, 2}}
	if err := device.Do(ctx, gocl.Fill(corner, gocl.Float4{1, 0, 0, 1})); err != nil {
		panic(err)
	}
	picture, err := canvas.RGBA(ctx)
	if err != nil {
		panic(err)
	}
	fmt.Println(picture.At(1, 1), picture.At(2, 2))
	// Output: {255 0 0 255} {0 0 0 255}
}
