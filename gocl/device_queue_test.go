package gocl_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func TestKernelsEnqueueKernels(t *testing.T) {
	d := ownDevice(t)
	wantError(t, kernelOn(t, d, common, "increment").Run(ctx, gocl.Over(1), gocl.DeviceQueue{}), "got the device's queue")
	if !d.Info().DeviceQueue {
		return
	}
	program := must(d.Build(ctx, `
		void spawn(queue_t queue, global int* x, int n) {
			x[0] = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(n), ^{ x[get_global_id(0) + 1] += get_global_id(0); });
		}
		kernel void by_default(global int* x, int n) { spawn(get_default_queue(), x, n); }
		kernel void by_argument(queue_t queue, global int* x, int n) { spawn(queue, x, n); }`, gocl.Flags("-cl-std=CL2.0")))
	saved := must(ownDevice(t).BuildBinary(ctx, must(program.Binary())))
	for _, p := range []*gocl.Program{program, saved} {
		for _, n := range routeSizes {
			x := make([]int32, n+1)
			mustDo(t, must(p.Kernel("by_default")).Run(ctx, gocl.Task(), x, n))
			mustDo(t, must(p.Kernel("by_argument")).Run(ctx, gocl.Task(), gocl.DeviceQueue{}, x, n))
			wantSame(t, x, tabulate(n+1, func(i int) int32 { return int32(2 * max(i-1, 0)) }))
		}
		wantError(t, must(p.Kernel("by_argument")).Run(ctx, gocl.Task(), 1, []int32{0}, 0), "wants the device's queue")
	}
}

func ExampleDeviceQueue() {
	ctx := context.Background()
	device, err := gocl.Open(gocl.WithName("Intel"))
	if err != nil {
		panic(err)
	}
	defer device.Close()
	parent, err := device.BuildKernel(ctx, `kernel void parent(queue_t queue, global int* x, int n) {
		enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(n), ^{ x[get_global_id(0)] = 7; });
	}`, "parent", gocl.Flags("-cl-std=CL2.0"))
	if err != nil {
		fmt.Println(err)
		return
	}
	defer parent.Close()

	x := make([]int32, 4)
	err = parent.Run(ctx, gocl.Task(), gocl.DeviceQueue{}, x, len(x))
	fmt.Println(x, err)
}
