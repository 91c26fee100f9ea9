package gocl_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/gocl/gocl/gocl"
)

// A queue runs its commands in order, so it is enough to wait for the last one.
func ExampleQueue() {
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
	buffer, err := gocl.NewBuffer[float32](device, 3)
	if err != nil {
		panic(err)
	}
	defer buffer.Close()
	queue, err := device.NewQueue()
	if err != nil {
		panic(err)
	}
	defer queue.Close()

	result := make([]float32, 3)
	queue.Submit(gocl.Copy(buffer, []float32{1, 2, 3}))
	queue.Submit(scale.Call(gocl.Over(3), buffer, 2))
	if err := queue.Submit(gocl.Copy(result, buffer)).Wait(ctx); err != nil {
		panic(err)
	}
	fmt.Println(result)
	// Output: [2 4 6]
}

// When an event fails, the commands that wait for it fail with the same error.
func ExampleEvent() {
	device, err := gocl.Open()
	if err != nil {
		panic(err)
	}
	defer device.Close()
	queue, err := device.NewQueue()
	if err != nil {
		panic(err)
	}
	defer queue.Close()

	input, complete := gocl.NewUserEvent()
	next := queue.Submit(gocl.Marker(), input)
	complete(errors.New("the camera is off"))
	<-next.Done()
	fmt.Println(next.Err())
	// Output: the camera is off
}
