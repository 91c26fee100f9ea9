package gocl_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"testing/fstest"

	"github.com/gocl/gocl/gocl"
)

// The examples use must, which panics on an error, to stay short.

const scaleSource = `kernel void scale(global float* values, float by) { values[get_global_id(0)] *= by; }`

func ExampleDevice() {
	device := must(gocl.Open(gocl.WithType(gocl.GPU | gocl.CPU)))
	defer device.Close()
	fmt.Println(must(device.Query("CL_DEVICE_NAME")) == device.Info().Name)
	// Output: true
}

func ExampleProgram() {
	device := must(gocl.Open())
	defer device.Close()
	files := fstest.MapFS{ // or an embed.FS
		"main.cl": {Data: []byte("#include \"twice.h\"\nkernel void k(global T* v) { *v = twice(*v); }")},
		"twice.h": {Data: []byte("T twice(T x) { return 2 * x; }")},
	}
	program := must(device.BuildFS(context.Background(), files, "main.cl", gocl.Define("T", "int")))
	defer program.Close()
	fmt.Println(program.Kernels(), must(program.Kernel("k")).Params()[0].TypeName)
	// Output: [k] int*
}

func ExampleKernel() {
	ctx, device := context.Background(), must(gocl.Open())
	defer device.Close()
	scale := must(device.BuildKernel(ctx, scaleSource, "scale"))
	values := []float32{1, 2, 3}
	err := scale.Run(ctx, gocl.Over(len(values)), values, 10)
	fmt.Println(values, err)
	// Output: [10 20 30] <nil>
}

func ExampleGrid() {
	fmt.Println(gocl.Over(640, 480).Group(32, 8).Offset(0, 16))
	// Output: Over(640, 480).Group(32, 8).Offset(0, 16)
}

func ExampleBuffer() {
	ctx, device := context.Background(), must(gocl.Open())
	defer device.Close()
	buffer := must(gocl.BufferOf(device, []int32{1, 2, 3, 4}))
	defer buffer.Close()
	values := make([]int32, buffer.Len())
	err := errors.Join(must(buffer.Slice(2, 4)).Fill(ctx, 9), buffer.Read(ctx, values))
	fmt.Println(values, err)
	// Output: [1 2 9 9] <nil>
}

func ExampleImage() {
	ctx, device := context.Background(), must(gocl.Open())
	defer device.Close()
	canvas := must(gocl.NewImage(device, image.NewGray(image.Rect(0, 0, 4, 4))))
	defer canvas.Close()
	corner := gocl.Box{Of: canvas, Size: [3]int{2, 2}}
	err := device.Do(ctx, gocl.Fill(corner, gocl.Float4{1, 0, 0, 1}))
	picture := must(canvas.RGBA(ctx))
	fmt.Println(picture.At(1, 1) == color.RGBA{R: 255, A: 255}, picture.At(2, 2), err)
	// Output: true {0 0 0 255} <nil>
}

func ExampleQueue() {
	ctx, device := context.Background(), must(gocl.Open())
	defer device.Close()
	scale, queue := must(device.BuildKernel(ctx, scaleSource, "scale")), must(device.NewQueue())
	buffer, result := must(gocl.NewBuffer[float32](device, 3)), make([]float32, 3)
	queue.Submit(gocl.Copy(buffer, []float32{1, 2, 3}))
	queue.Submit(scale.Call(gocl.Over(3), buffer, 2))
	err := queue.Submit(gocl.Copy(result, buffer)).Wait(ctx)
	fmt.Println(result, err)
	// Output: [2 4 6] <nil>
}

func ExampleEvent() {
	device := must(gocl.Open())
	defer device.Close()
	input, deliver := gocl.NewUserEvent()
	next := must(device.NewQueue()).Submit(gocl.Marker(), input)
	deliver(errors.New("the camera is off"))
	<-next.Done()
	fmt.Println(next.Err())
	// Output: the camera is off
}

func ExampleArgError() {
	ctx, device := context.Background(), must(gocl.Open())
	defer device.Close()
	scale := must(device.BuildKernel(ctx, scaleSource, "scale"))
	fmt.Println(scale.Run(ctx, gocl.Over(1), []float64{1}, 2))
	// Output: gocl: scale: argument 1 (values float*): float64 does not match float
}

func ExampleBuildError() {
	_, err := gocl.Execute("kernel void k(global float* out) {\n  *out = missing;\n}", "k", gocl.Best, gocl.Best)
	if build := (*gocl.BuildError)(nil); errors.As(err, &build) {
		fmt.Println("line", build.Diagnostics[0].Line, "column", build.Diagnostics[0].Column)
	}
	// Output: line 2 column 10
}

func ExampleTypedef() {
	type body struct {
		Position gocl.Float3
		Mass     float32
		_        [12]byte
	}
	fmt.Print(must(gocl.Typedef[body]("Body")))
	// Output:
	// typedef struct {
	//   float3 position;
	//   float mass;
	// } Body;
}
