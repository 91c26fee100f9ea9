package gocl_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/gocl/gocl/gocl"
)

func ExampleArgError() {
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

	fmt.Println(scale.Run(ctx, gocl.Over(1), []float64{1}, 2))
	// Output: gocl: scale: argument 1 (values float*): float64 does not match float
}

func ExampleBuildError() {
	_, err := gocl.Execute("kernel void k(global float* out) {\n  *out = missing;\n}", "k", gocl.Best, gocl.Best)
	if build, ok := errors.AsType[*gocl.BuildError](err); ok {
		fmt.Println("line", build.Diagnostics[0].Line, "column", build.Diagnostics[0].Column)
	}
	// Output: line 2 column 10
}
