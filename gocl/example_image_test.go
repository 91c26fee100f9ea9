package gocl_test

import (
	"context"
	"fmt"
	"image"
	"image/color"

	"github.com/gocl/gocl/gocl"
)

// A 16-bit image keeps all its bits, and an output with straight alpha has the input arrive so too.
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
	in, out := image.NewNRGBA64(image.Rect(0, 0, 1, 1)), image.NewNRGBA64(image.Rect(0, 0, 1, 1))
	in.SetNRGBA64(0, 0, color.NRGBA64{R: 1, G: 1000, B: 65535, A: 300})
	if err := invert.Run(ctx, gocl.Over(1, 1), in, out); err != nil {
		panic(err)
	}
	fmt.Println(out.At(0, 0))
	// Output: {65534 64535 0 300}
}
