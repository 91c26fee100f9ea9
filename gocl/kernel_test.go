package gocl_test

import (
	"fmt"
	"image"
	"image/color"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func TestRunTreatsSlicesAsAGoCallDoes(t *testing.T) {
	k := kernel(t, common, "scribble")
	for _, n := range routeSizes {
		in, out := random(n), slices.Repeat([]float32{7}, n)
		mustDo(t, k.Run(ctx, gocl.Over(n), gocl.In(in), out))
		wantSame(t, in, random(n))
		wantSame(t, out, tabulate(n, func(i int) float32 { return []float32{7, in[i]}[i%2] }))

		mustDo(t, k.Run(ctx, gocl.Over(n), in, gocl.Out(out)))
		wantSame(t, in, slices.Repeat([]float32{-1}, n))
		for i := 0; i < n; i += 2 {
			if out[i] != 7 && out[i] != 0 {
				t.Fatalf("skipped element %d is %v, neither its old value nor zero", i, out[i])
			}
		}

		// A grid shorter than the slice leaves the rest alone.
		in, out = random(n), random(n)
		mustDo(t, kernel(t, common, "square").Run(ctx, gocl.Over(n-2), in, out))
		wantSame(t, out, append(squaresOf(in[:n-2]), in[n-2:]...))
	}
	wantError(t, kernel(t, common, "square").Run(ctx, gocl.Over(1), gocl.Out(random(1)), random(1)), "cannot be an output")
}

func TestRunWithSharedAndOverlappingSlices(t *testing.T) {
	const source = `
		kernel void both(global float* a, global float* b) { a[get_global_id(0)] += 1; b[get_global_id(0)] *= 2; }
		kernel void ends(global float* a, global float* b, int last) { a[0] = a[1] = -5; b[last] = -6; }`
	for _, n := range routeSizes {
		s, was := random(n+1), random(n+1)
		mustDo(t, kernel(t, source, "both").Run(ctx, gocl.Over(n+1), s, s))
		wantSame(t, s, tabulate(n+1, func(i int) float32 { return (was[i] + 1) * 2 }))

		s = random(n + 1)
		mustDo(t, kernel(t, common, "square").Run(ctx, gocl.Over(n), s[:n], s[1:]))
		wantSame(t, s[1:], squaresOf(was[:n]))

		s = random(n + 1)
		mustDo(t, kernel(t, source, "ends").Run(ctx, gocl.Task(), s[:n], s[1:], n-1))
		was[0], was[1], was[n] = -5, -5, -6
		wantSame(t, s, was)
	}
}

func TestRunTakesAnArrayInsideAStructWithPointers(t *testing.T) {
	holder := &struct {
		name   *string
		values [4]float32
	}{name: new(string)}
	mustDo(t, kernel(t, common, "increment").Run(ctx, gocl.Over(4), holder.values[:]))
	mustDo(t, must(gocl.Pin(device(t), holder.values[:])).Close())
	wantSame(t, contents(t, must(gocl.BufferOf(device(t), holder.values[:]))), []float32{1, 1, 1, 1})
}

func TestRunWritesAGoImageAsItDoesASlice(t *testing.T) {
	k := kernel(t, pictures, "brighter")
	in, out, was := noise(image.Rect(0, 0, 5, 4)), noise(image.Rect(0, 0, 9, 9)), noise(image.Rect(0, 0, 9, 9))
	part := image.Rect(2, 3, 7, 7)
	mustDo(t, k.Run(ctx, gocl.Over(5, 4), in, in, out.SubImage(part)))
	wantPixels(t, out, out.Rect, func(x, y int) color.RGBA {
		if image.Pt(x, y).In(part) && y != 4 {
			return in.RGBAAt(x-2, y-3)
		}
		return was.RGBAAt(x, y)
	})
	wantError(t, k.Run(ctx, gocl.Over(5, 4), in, in, image.NewCMYK(in.Rect)), "can write only an RGBA, NRGBA, Gray or Alpha")
	wantError(t, k.Run(ctx, gocl.Over(5, 4), in, in, struct{ image.Image }{in}), "can write only")
}

const grids = `
kernel void visit(global int* visits, int4 origin, int4 size) {
	int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0) - origin;
	atomic_inc(visits + at.x + size.x * (at.y + size.y * at.z));
}
kernel void shape(global uint* out) {
	if (get_global_id(0) + 1 == get_global_size(0)) vstore2((uint2)(get_global_size(0), get_local_size(0)), 0, out);
}
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fours(global uint* out) { out[get_global_id(0)] = get_group_id(0); }
kernel void rotate(global uint* out, local uint* shared) {
	size_t me = get_local_id(0);
	shared[me] = get_global_id(0);
	barrier(CLK_LOCAL_MEM_FENCE);
	out[get_global_id(0)] = shared[(me + 1) % get_local_size(0)];
}`

func TestEachWorkItemRunsOnce(t *testing.T) {
	k := kernel(t, grids, "visit")
	for _, c := range []struct{ size, origin gocl.Int4 }{
		{gocl.Int4{100_003, 1, 1}, gocl.Int4{}}, {gocl.Int4{1009, 263, 1}, gocl.Int4{}}, {gocl.Int4{67, 31, 37}, gocl.Int4{5, 6, 7}},
	} {
		grid := gocl.Over(int(c.size[0]), int(c.size[1]), int(c.size[2])).Offset(int(c.origin[0]), int(c.origin[1]), int(c.origin[2]))
		visits := make([]int32, c.size[0]*c.size[1]*c.size[2]+1)
		mustDo(t, k.Run(ctx, grid, visits, c.origin, c.size))
		wantSame(t, visits, append(slices.Repeat([]int32{1}, len(visits)-1), 0))
	}
}

func TestAKernelThatCanTellIsNeverSplit(t *testing.T) {
	const size = "kernel void k(global uint* out) { if (get_global_id(0) == 0) *out = SIZE; }"
	for _, c := range []struct {
		source string
		flags  string
	}{
		{size, "-DSIZE=get_global_size(0)"},
		{"#define JOIN(a, b) a##b\n#define SIZE JOIN(get_glo, bal_size)(0)\n" + size, ""},
		{"uint all_items() { return get_glo\\\nbal_size(0); }\n#define SIZE all_items()\n" + size, ""},
	} {
		out := []uint32{0}
		mustDo(t, kernelOn(t, device(t), c.source, "k", gocl.Flags(c.flags)).Run(ctx, gocl.Over(100_003), out))
		wantSame(t, out, []uint32{100_003})
	}
}

func TestTaskSPMDAndGroups(t *testing.T) {
	k, out := kernel(t, grids, "shape"), make([]uint32, 2)
	width := k.Limits().GroupMultiple
	for grid, want := range map[gocl.Grid][]uint32{
		gocl.Task():            {1, 1},
		gocl.Over(12).Group(3): {12, 3},
		gocl.SPMD():            {uint32(width * device(t).Info().ComputeUnits), uint32(width)},
	} {
		mustDo(t, k.Run(ctx, grid, out))
		wantSame(t, out, want)
	}
	out = make([]uint32, 8)
	mustDo(t, kernel(t, grids, "fours").Run(ctx, gocl.Over(8), out))
	wantSame(t, out, []uint32{0, 0, 0, 0, 1, 1, 1, 1})
	mustDo(t, kernel(t, grids, "rotate").Run(ctx, gocl.Over(8).Group(4), out, gocl.Local[uint32](4)))
	wantSame(t, out, []uint32{1, 2, 3, 0, 5, 6, 7, 4})
}

func TestAGridThatCannotRunIsRefusedWithItsLimit(t *testing.T) {
	k, out, info := kernel(t, grids, "shape"), make([]uint32, 8), device(t).Info()
	wide, most := info.MaxGroupDims[0]*2, k.Limits().MaxGroupSize
	for want, grid := range map[string]gocl.Grid{
		"Over takes 1 to 3 dimensions":                             gocl.Over(1, 1, 1, 1),
		"a grid has 1 to 3 dimensions":                             {},
		"has size -1":                                              gocl.Over(-1),
		"offset -2":                                                gocl.Over(1).Offset(-2),
		"Group takes a positive size":                              gocl.Over(4, 4).Group(4),
		"Offset takes a number":                                    gocl.Over(4).Offset(1, 1),
		"the grid 10 is not a multiple of the group 3":             gocl.Over(10).Group(3),
		fmt.Sprint("the device's limit of ", info.MaxGroupDims[0]): gocl.Over(wide).Group(wide),
		fmt.Sprint("the kernel's limit of ", most):                 gocl.Over(most, 2).Group(most, 2),
		"work-groups; the limit is":                                gocl.Over(1<<20, 1<<20).Group(1, 1),
	} {
		wantError(t, k.Run(ctx, grid, out), "gocl: shape: ", want)
	}
	wantError(t, kernel(t, grids, "fours").Run(ctx, gocl.Over(6), out), "required group 4")
	wantError(t, kernel(t, grids, "fours").Run(ctx, gocl.Over(8).Group(2), out), "requires groups of 4x1x1")
	rotate := kernel(t, grids, "rotate")
	wantError(t, rotate.Run(ctx, gocl.Over(8), out, gocl.Local[uint32](int(info.LocalMemory))), fmt.Sprint("limit is ", info.LocalMemory))
	wantError(t, rotate.Run(ctx, gocl.Over(8), out, gocl.Local[uint32](0)), "at least one element")
	wantError(t, rotate.Run(ctx, gocl.Over(8), out, out), "wants local memory")
}

func TestRunOnBuffersAllocatesNothing(t *testing.T) {
	k, b := kernel(t, common, "increment"), must(gocl.NewBuffer[float32](device(t), 4))
	if allocations := testing.AllocsPerRun(200, func() { mustDo(t, k.Run(ctx, gocl.Over(4), b)) }); allocations > raceAllocations {
		t.Errorf("%v allocations a call", allocations)
	}
	wantSame(t, contents(t, b), []float32{201, 201, 201, 201})
}

func TestTuneChangesNoArgumentAndGivesALegalGrid(t *testing.T) {
	k, s := kernel(t, common, "scribble"), random(4)
	b := must(gocl.BufferOf(device(t), s))
	grid, err := k.Tune(ctx, gocl.Over(4), b, s)
	mustDo(t, err)
	wantSame(t, s, random(4))
	wantSame(t, contents(t, b), s)
	if !slices.Contains([]string{"Over(4)", "Over(4).Group(1)", "Over(4).Group(2)", "Over(4).Group(4)"}, grid.String()) {
		t.Errorf("tuned to %v", grid)
	}
	mustDo(t, k.Run(ctx, grid, b, s))
	wantSame(t, contents(t, b), []float32{-1, -1, -1, -1})
	wantError(t, errorOf(k.Tune(ctx, gocl.Over(4), b)), "missing")
}

// PoCL 3 to 5 abort if these meet on the device.
func TestLaunchesOfOneGroupSizeWithOtherWidthsAndOffsetsRunTogether(t *testing.T) {
	k := kernel(t, common, "increment")
	var callers sync.WaitGroup
	for i := range 6 {
		callers.Go(func() {
			s := make([]float32, 1700)
			for round := range 100 {
				if err := k.Run(ctx, gocl.Over(1000+round*6+i).Group(1).Offset(i/4), s); err != nil {
					t.Error(err)
				}
			}
			if !slices.Equal(s[1:1000], slices.Repeat([]float32{100}, 999)) {
				t.Errorf("caller %d got %v", i, s[:4])
			}
		})
	}
	callers.Wait()
}

func TestCloseIsSafeBesideRunningWork(t *testing.T) {
	d := ownDevice(t)
	k, b := kernelOn(t, d, common, "square"), must(gocl.BufferOf(d, random(5)))
	var running, callers sync.WaitGroup
	for range 8 {
		running.Add(1)
		callers.Go(func() {
			started := sync.OnceFunc(running.Done)
			defer started()
			for out := make([]float32, 5); ; started() {
				if err := k.Run(ctx, gocl.Over(5), b, out); err != nil {
					wantKind(t, err, gocl.ErrClosed)
					return
				} else if !slices.Equal(out, squaresOf(random(5))) {
					t.Errorf("got %v", out)
				}
			}
		})
	}
	running.Wait()
	mustDo(t, d.Close())
	wantSame(t, contents(t, b), random(5))
	runtime.GC()
	for range 2 {
		mustDo(t, b.Close())
		mustDo(t, k.Close())
	}
	callers.Wait()
}

func TestAGroupOutlivesItsDevices(t *testing.T) {
	d := ownDevice(t)
	group := must(gocl.BuildGroup(ctx, []*gocl.Device{d}, common, "square"))
	defer group.Close()
	mustDo(t, d.Close())
	out := []float32{0}
	mustDo(t, group.Run(ctx, gocl.Over(1), []float32{3}, gocl.SplitOut(out)))
	wantSame(t, out, []float32{9})
}

func TestNilAndClosedObjectsAreErrClosed(t *testing.T) {
	closed := ownDevice(t)
	mustDo(t, closed.Close())
	for _, d := range []*gocl.Device{nil, {}, closed} {
		for _, err := range []error{
			errorOf(d.Build(ctx, common)), errorOf(gocl.NewBuffer[int32](d, 1)), errorOf(d.NewQueue()), errorOf(d.Query("CL_DEVICE_NAME")),
			errorOf(d.Partition(1)), d.Do(ctx), errorOf(gocl.NewBlankImage(d, gocl.ImageSpec{})), errorOf(gocl.Pin(d, random(1))),
		} {
			wantKind(t, err, gocl.ErrClosed)
		}
	}
	var (
		p *gocl.Program
		k *gocl.Kernel
		b *gocl.Buffer[float32]
		m *gocl.Image
		q *gocl.Queue
		e *gocl.Event
	)
	for _, err := range []error{
		errorOf(p.Kernel("k")), errorOf(p.Binary()), k.Run(ctx, gocl.Task()), errorOf(k.Tune(ctx, gocl.Task())), b.Fill(ctx, 0), errorOf(b.Slice(0, 0)),
		errorOf(m.RGBA(ctx)), q.Finish(ctx), e.Wait(ctx), device(t).Do(ctx, gocl.Command{}), kernel(t, common, "increment").Run(ctx, gocl.Task(), b),
	} {
		wantKind(t, err, gocl.ErrClosed)
	}
	<-e.Done()
}
