package gocl_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/gocl/gocl/gocl"
)

func ExampleDevice() {
	device, err := gocl.Open(gocl.WithType(gocl.GPU | gocl.CPU))
	if err != nil {
		panic(err)
	}
	defer device.Close()

	// Info has the common properties. Query reads any property by its OpenCL name.
	name, err := device.Query("CL_DEVICE_NAME")
	if err != nil {
		panic(err)
	}
	fmt.Println(name == device.Info().Name)
	// Output: true
}

func ExampleProgram() {
	device, err := gocl.Open()
	if err != nil {
		panic(err)
	}
	defer device.Close()

	files := fstest.MapFS{ // or an embed.FS
		"main.cl": {Data: []byte("#include \"twice.h\"\nkernel void k(global T* v) { *v = twice(*v); }")},
		"twice.h": {Data: []byte("T twice(T x) { return 2 * x; }")},
	}
	program, err := device.BuildFS(context.Background(), files, "main.cl", gocl.Define("T", "int"))
	if err != nil {
		panic(err)
	}
	defer program.Close()
	kernel, err := program.Kernel("k")
	if err != nil {
		panic(err)
	}
	defer kernel.Close()
	fmt.Println(program.Kernels(), kernel.Params()[0].TypeName)
	// Output: [k] int*
}

func ExampleKernel() {
	ctx := context.Background()
	device, err := gocl.Open()
	if err != nil {
		panic(err)
	}
	defer device.Close()
	const source = `kernel void scale(global float* values, float by) { values[get_global_id(0)] *= by; }`
	scale, err := device.BuildKernel(ctx, source, "scale")
	if err != nil {
		panic(err)
	}
	defer scale.Close()

	values := []float32{1, 2, 3}
	if err := scale.Run(ctx, gocl.Over(len(values)), values, 10); err != nil {
		panic(err)
	}
	fmt.Println(values)
	// Output: [10 20 30]
}

func ExampleGrid() {
	fmt.Println(gocl.Over(640, 480).Group(32, 8).Offset(0, 16))
	// Output: Over(640, 480).Group(32, 8).Offset(0, 16)
}

// A slice of a buffer shares the buffer's memory.
func ExampleBuffer() {
	ctx := context.Background()
	device, err := gocl.Open()
	if err != nil {
		panic(err)
	}
	defer device.Close()
	buffer, err := gocl.BufferOf(device, []int32{1, 2, 3, 4})
	if err != nil {
		panic(err)
	}
	defer buffer.Close()
	tail, err := buffer.Slice(2, 4)
	if err != nil {
		panic(err)
	}
	defer tail.Close()

	if err := tail.Fill(ctx, 9); err != nil {
		panic(err)
	}
	values := make([]int32, buffer.Len())
	if err := buffer.Read(ctx, values); err != nil {
		panic(err)
	}
	fmt.Println(values)
	// Output: [1 2 9 9]
}

func ExampleTypedef() {
	type body struct {
		Position gocl.Float3
		Mass     float32
		_        [12]byte
	}
	typedef, err := gocl.Typedef[body]("Body")
	if err != nil {
		panic(err)
	}
	fmt.Print(typedef)
	// Output:
	// typedef struct {
	//   float3 position;
	//   float mass;
	// } Body;
}
