package gocl_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/gocl/gocl/gocl"
)

const counting = `
kernel void count(global int* visits, global int4* sizes, int width, int height) {
	int x = get_global_id(0), y = get_global_id(1);
	if (x < width && y < height) atomic_inc(visits + y * width + x);
	if (x == width - 1 && y == height - 1) *sizes = (int4)(get_global_size(0), get_global_size(1), get_local_size(0), get_local_size(1));
}
kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed(global int* visits, int width, int height) {
	if (get_global_id(0) < width && get_global_id(1) < height) atomic_inc(visits);
}`

// visitAll checks that each item runs once, and gives the last one's global and local sizes.
func visitAll(t *testing.T, k *gocl.Kernel, grid gocl.Grid, width, height int) (sizes [4]int32) {
	t.Helper()
	visits := make([]int32, width*height)
	mustDo(t, k.Run(ctx, grid, visits, sizes[:], width, height))
	wantSame(t, visits, tabulate(len(visits), func(int) int32 { return 1 }))
	return sizes
}

func TestRoundUp(t *testing.T) {
	k := kernel(t, counting, "count")
	if sizes := visitAll(t, k, gocl.Over(13, 7).RoundUp().Group(4, 2), 13, 7); sizes != [4]int32{16, 8, 4, 2} {
		t.Errorf("got sizes %v", sizes)
	}
	if sizes := visitAll(t, k, gocl.Over(1009).RoundUp(), 1009, 1); sizes[0] != 1024 || sizes[2] == 1 {
		t.Errorf("a grid of a prime size got sizes %v", sizes)
	}
	visitAll(t, k, gocl.Over(37, 11).RoundUp(), 37, 11)
	mustDo(t, k.Run(ctx, gocl.Over(0).Group(4).RoundUp(), gocl.Null, gocl.Null, 0, 0))

	visits, fixed := []int32{0}, kernel(t, counting, "fixed")
	mustDo(t, fixed.Run(ctx, gocl.Over(5, 3).RoundUp(), visits, 5, 3))
	wantSame(t, visits, []int32{15})
	wantError(t, fixed.Run(ctx, gocl.Over(5, 3), visits, 5, 3), "required group 4x2", "round it up")
	wantError(t, fixed.Run(ctx, gocl.Over(5).RoundUp(), visits, 5, 1), "required group 4x2")

	guarded := "kernel void ids(int n, global float* out) { if (get_global_id(0) < n) out[get_global_id(0)] = get_global_id(0); }"
	wantSame(t, must(gocl.Execute(guarded, "ids", gocl.Best, gocl.Best, gocl.Over(3).Group(4).RoundUp(), 3)), []float32{0, 1, 2})

	best := must(k.Tune(ctx, gocl.Over(3).RoundUp(), make([]int32, 3), make([]int32, 4), 3, 1))
	visitAll(t, k, best, 3, 1)
	wantSame(t, []string{gocl.Over(5).Group(2).RoundUp().String(), gocl.SPMD().RoundUp().String()}, []string{"Over(5).Group(2).RoundUp()", "SPMD()"})
}

func TestGroupsRoundUpOnlyTheLastShard(t *testing.T) {
	group := must(gocl.BuildGroup(ctx, []*gocl.Device{device(t), ownDevice(t)}, `kernel void add(global float* x, int start, int n) {
		if (start + get_global_id(0) < n) x[get_global_id(0)] += 1;
	}`, "add"))
	defer group.Close()
	const n = 10_007
	for _, grid := range []gocl.Grid{gocl.Over(n).RoundUp(), gocl.Over(n).Group(12).RoundUp()} {
		x := make([]float32, n)
		mustDo(t, group.Run(ctx, grid, gocl.Split(x), gocl.ShardStart, n))
		wantSame(t, x, tabulate(n, func(int) float32 { return 1 }))
	}
}

func TestPartialGroups(t *testing.T) {
	d, grid := device(t), gocl.Over(13, 7).Group(4, 2)
	refused := func(k *gocl.Kernel) {
		t.Helper()
		wantError(t, k.Run(ctx, grid, make([]int32, 91), make([]int32, 4), 13, 7), "not a multiple")
	}
	refused(kernel(t, counting, "count"))
	if !d.Info().PartialGroups {
		return
	}
	refused(kernelOn(t, d, counting, "count", gocl.Flags("-cl-std=CL2.0 -cl-uniform-work-group-size")))
	program := must(d.Build(ctx, counting, gocl.Flags("-cl-std=CL2.0")))
	for _, p := range []*gocl.Program{program, must(d.BuildBinary(ctx, must(program.Binary())))} {
		k := must(p.Kernel("count"))
		if sizes := visitAll(t, k, grid, 13, 7); sizes != [4]int32{13, 7, 1, 1} {
			t.Errorf("got sizes %v", sizes)
		}
		visitAll(t, k, gocl.Over(3).Group(8), 3, 1)
	}
}

func ExampleGrid_RoundUp() {
	ctx := context.Background()
	device, err := gocl.Open()
	if err != nil {
		panic(err)
	}
	defer device.Close()
	negate, err := device.BuildKernel(ctx, `kernel void negate(global float* x, int n) {
		if (get_global_id(0) < n) x[get_global_id(0)] *= -1;
	}`, "negate")
	if err != nil {
		panic(err)
	}
	defer negate.Close()

	x := []float32{1, 2, 3, 4, 5}
	err = negate.Run(ctx, gocl.Over(len(x)).Group(4).RoundUp(), x, len(x)) // 8 work-items
	fmt.Println(x, err)
	// Output: [-1 -2 -3 -4 -5] <nil>
}
