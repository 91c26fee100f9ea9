package gocl_test

import (
	"fmt"
	"image"
	"log"
	"slices"

	"github.com/gocl/gocl/gocl"
)

func ExampleExecute_squares() {
	const source = `
		kernel void square(global float* values, const uint count, global float* squares) {
			size_t i = get_global_id(0);
			squares[i] = i < count ? values[i] * values[i] : 0;
		}`
	values := []float32{0.5, 1.5, 1, 2}
	squares, err := gocl.Execute(source, "square", gocl.Best, gocl.Best, values, uint32(len(values)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(squares)
	// Output: [0.25 2.25 1 4]
}

func ExampleExecute_add() {
	const source = `
		kernel void add(global const float* a, global const float* b, global float* sum) {
			size_t i = get_global_id(0);
			sum[i] = a[i] + b[i];
		}`
	sum, err := gocl.Execute(source, "add", gocl.Best, gocl.Best, []float32{1, 2, 3}, []float32{10, 20, 30})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sum)
	// Output: [11 22 33]
}

// When no argument is a slice, a Grid sets the number of work-items and the length of the result.
func ExampleExecuteAs() {
	const source = `
		kernel void multiples(int step, global int* out) {
			out[get_global_id(0)] = step * get_global_id(0);
		}`
	multiples, err := gocl.ExecuteAs[int32](source, "multiples", gocl.Best, gocl.Best, 7, gocl.Over(5))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(multiples)
	// Output: [0 7 14 21 28]
}

func ExampleExecuteImage_invert() {
	const source = `
		kernel void invert(read_only image2d_t picture, int width, int height, write_only image2d_t negative) {
			int2 at = {get_global_id(0), get_global_id(1)};
			if (all(at < (int2)(width, height))) write_imagef(negative, at, 1 - read_imagef(picture, at));
		}`
	black := image.NewRGBA(image.Rect(0, 0, 7, 7))
	white, err := gocl.ExecuteImage(source, "invert", gocl.Best, gocl.Best, black, int32(7), int32(7))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(white.Bounds(), len(white.Pix), "bytes from", slices.Min(white.Pix), "to", slices.Max(white.Pix))
	// Output: (0,0)-(7,7) 196 bytes from 255 to 255
}
