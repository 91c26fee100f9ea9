package gocl_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

func TestBuffersRoundTripAndStartAsZeros(t *testing.T) {
	for _, n := range []int{0, 1, 4099, 100_003, 10_000_019} {
		if n > 1e6 && device(t).Info().PlatformName == "Oclgrind" {
			continue // an interpreter
		}
		s := random(n)
		b := must(gocl.BufferOf(device(t), s))
		wantSame(t, contents(t, b), s)
		mustDo(t, b.Close())
		b = must(gocl.NewBuffer[float32](device(t), n)) // the same block, from the pool
		wantSame(t, contents(t, b), make([]float32, n))
		mustDo(t, b.Close())
	}
}

func TestSlicesOfABufferShareItsStorage(t *testing.T) {
	k, want := kernel(t, common, "increment"), random(4096)
	b := must(gocl.BufferOf(device(t), want))
	for _, low := range []int{0, 3, 1024} {
		part := must(must(b.Slice(low, 4000)).Slice(0, 5))
		mustDo(t, k.Run(ctx, gocl.Over(5), part))
		for i := range 5 {
			want[low+i]++
		}
		wantSame(t, contents(t, part), want[low:low+5])
	}
	wantSame(t, contents(t, b), want)
	tail := must(b.Slice(4090, 4096))
	wantError(t, kernel(t, common, "scribble").Run(ctx, gocl.Over(1), tail, b), "overlaps another writable argument")
	wantError(t, errorOf(b.Slice(5, 4097)), "[5:4097] is out of range", "4096")
	mustDo(t, b.Close())
	wantSame(t, contents(t, tail), want[4090:])
}

func TestFillWithAnyElementType(t *testing.T) {
	type odd struct{ A, B, C int32 }
	const n = 300_001
	floats, odds := must(gocl.NewBuffer[float32](device(t), n)), must(gocl.NewBuffer[odd](device(t), n))
	mustDo(t, must(floats.Slice(1, n)).Fill(ctx, 1.5))
	mustDo(t, must(odds.Slice(1, n)).Fill(ctx, odd{1, 2, 3}))
	wantSame(t, contents(t, floats), append([]float32{0}, slices.Repeat([]float32{1.5}, n-1)...))
	wantSame(t, contents(t, odds), append([]odd{{}}, slices.Repeat([]odd{{1, 2, 3}}, n-1)...))
}

func TestCopyMayOverlap(t *testing.T) {
	want := random(500_000)
	b := must(gocl.BufferOf(device(t), want))
	mustDo(t, must(b.Slice(0, 499_990)).CopyTo(ctx, must(b.Slice(10, 500_000))))
	copy(want[10:], want)
	wantSame(t, contents(t, b), want)
}

func TestRectangularTransfers(t *testing.T) {
	d := device(t)
	cube := tabulate(4*5*6, func(i int) int32 { return int32(i) })
	inner := func(of any) gocl.Box {
		return gocl.Box{Of: of, Origin: [3]int{1, 2, 3}, Size: [3]int{2, 2, 2}, Row: 4, Plane: 20}
	}
	want := []int32{69, 70, 73, 74, 89, 90, 93, 94}
	whole, small, got := must(gocl.BufferOf(d, cube)), must(gocl.NewBuffer[int32](d, 8)), make([]int32, 8)
	mustDo(t, d.Do(ctx, gocl.Copy(got, inner(whole))))
	wantSame(t, got, want)
	for _, from := range []any{whole, cube} {
		mustDo(t, d.Do(ctx, gocl.Fill(small, 0), gocl.Copy(small, inner(from))))
		wantSame(t, contents(t, small), want)
	}
	mustDo(t, d.Do(ctx, gocl.Fill(inner(whole), -1), gocl.Migrate(whole, true), gocl.Migrate(whole, false)))
	for _, i := range want {
		cube[i] = -1
	}
	wantSame(t, contents(t, whole), cube)

	// Large enough to be staged, row by row.
	matrix, columns := random(1000*700), make([]float32, 300*700)
	mustDo(t, d.Do(ctx, gocl.Copy(columns, gocl.Box{Of: must(gocl.BufferOf(d, matrix)), Origin: [3]int{11}, Size: [3]int{300, 700}, Row: 1000})))
	wantSame(t, columns, tabulate(len(columns), func(i int) float32 { return matrix[i/300*1000+11+i%300] }))
}

func TestBadTransfersAreRefused(t *testing.T) {
	d := device(t)
	b, s := must(gocl.NewBuffer[float32](d, 8)), random(8)
	for want, command := range map[string]gocl.Command{
		"destination has 7 elements (28 bytes) but the source has 8": gocl.Copy(s[1:], b),
		"int32 does not match float32":                               gocl.Copy(b, make([]int32, 8)),
		"neither side is on the device":                              gocl.Copy(s, s),
		"reaches past its 8 elements":                                gocl.Copy(s, gocl.Box{Of: b, Origin: [3]int{0, 1}, Size: [3]int{4, 2}}),
		"does not fit in rows of 4":                                  gocl.Copy(s, gocl.Box{Of: b, Origin: [3]int{1}, Size: [3]int{4, 2}, Row: 4}),
		"negative":                                                   gocl.Copy(s, gocl.Box{Of: b, Size: [3]int{-1}}),
		"too large":                                                  gocl.Copy(s, gocl.Box{Of: b, Size: [3]int{math.MaxInt, 3}}),
		"must be a slice, a buffer or an image":                      gocl.Copy(b, 1),
		"belongs to another device":                                  gocl.Copy(b, must(gocl.NewBuffer[float32](ownDevice(t), 8))),
		"does not fit":                                               gocl.Fill(b, 1e99),
	} {
		// Nothing runs unless all is valid.
		wantError(t, d.Do(ctx, gocl.Fill(b, 1), command), want)
	}
	wantSame(t, contents(t, b), make([]float32, 8))
	wantError(t, errorOf(gocl.NewBuffer[float32](d, -1)), "cannot have -1 elements")
	wantError(t, errorOf(gocl.NewBuffer[struct{}](d, 1)), "has no size")
	wantError(t, errorOf(gocl.NewBuffer[[]int](d, 1)), "holds a Go pointer")
	wantKind(t, errorOf(gocl.NewBuffer[float64](d, math.MaxInt)), gocl.ErrOutOfMemory)
	wantKind(t, errorOf(gocl.NewBuffer[byte](d, int(d.Info().MaxAlloc)+1)), gocl.ErrOutOfMemory)
}

func TestMapShowsABufferAsASlice(t *testing.T) {
	b, own := must(gocl.BufferOf(device(t), []int32{1, 2, 3, 4})), errors.New("the caller's")
	wantKind(t, must(b.Slice(1, 3)).Map(ctx, func(s []int32) error {
		wantSame(t, s, []int32{2, 3})
		s[1] = 30
		return own
	}), own)
	wantSame(t, contents(t, b), []int32{1, 2, 30, 4})
}

func TestAMappedBufferTakesNoCommand(t *testing.T) {
	b, k, q := must(gocl.NewBuffer[float32](device(t), 512)), kernel(t, common, "increment"), must(device(t).NewQueue())
	head, tail := must(b.Slice(0, 256)), must(b.Slice(256, 512))
	gate, open := gocl.NewUserEvent()
	held := q.Submit(k.Call(gocl.Task(), b), gate)
	mustDo(t, head.Map(ctx, func(s []float32) error {
		s[0] = 5
		open(nil)
		for _, err := range []error{held.Wait(ctx), k.Run(ctx, gocl.Task(), head), b.Fill(ctx, 9), b.Read(ctx, make([]float32, 512))} {
			wantKind(t, err, gocl.ErrInvalid)
			wantError(t, err, "is mapped")
		}
		return tail.Fill(ctx, 7)
	}))
	mustDo(t, k.Run(ctx, gocl.Task(), b))
	got := contents(t, b)
	wantSame(t, []float32{got[0], got[1], got[256]}, []float32{6, 0, 7})
}

func TestPinnedSlicesStayOrdinarySlices(t *testing.T) {
	const n = 300_007
	k, both := kernel(t, common, "square"), random(2*n)
	pinned := must(gocl.Pin(device(t), both))
	mustDo(t, k.Run(ctx, gocl.Over(n), both[:n], gocl.Out(both[n:])))
	mustDo(t, pinned.Close())
	wantSame(t, both[n:], squaresOf(random(2 * n)[:n]))
}

func TestOverlappingSlicesCanBeUsedAndClosedInAnyOrder(t *testing.T) {
	const n, step = 1 << 13, 128
	k := kernel(t, "kernel void k(global const int* a, global const int* b, global int* out) { *out += *a + *b; }", "k")
	source := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		whole := must(gocl.BufferOf(device(t), tabulate(n, func(i int) int32 { return int32(i) })))
		sum, want := must(gocl.NewBuffer[int32](device(t), 1)), 0
		var parts []*gocl.Buffer[int32]
		var lows []int
		for longest := 1 + source.IntN(16); len(parts) < 12; {
			for range 2 {
				low := step * source.IntN(n/step-16)
				parts, lows = append(parts, must(whole.Slice(low, low+step*(1+source.IntN(longest))-source.IntN(2)))), append(lows, low)
			}
			a, b, gone := source.IntN(len(parts)), source.IntN(len(parts)), source.IntN(len(parts))
			mustDo(t, k.Run(ctx, gocl.Task(), parts[a], parts[b], sum))
			want += lows[a] + lows[b]
			mustDo(t, parts[gone].Close())
			parts, lows = slices.Delete(parts, gone, gone+1), slices.Delete(lows, gone, gone+1)
		}
		for _, part := range append(parts, whole) {
			mustDo(t, part.Close())
		}
		wantSame(t, contents(t, sum), []int32{int32(want)})
	}
}

func TestSVMHoldsPointers(t *testing.T) {
	d := device(t)
	values, err := gocl.NewSVM[int32](d, 8)
	if !d.Info().SVM {
		wantKind(t, err, gocl.ErrUnsupported)
		return
	}
	mustDo(t, err)
	pointers := must(gocl.NewSVM[uint64](d, 3))
	mustDo(t, must(pointers.Slice(1, 3)).Write(ctx, []uint64{values.Address() + 4, must(values.Slice(6, 8)).Address()}))
	k := kernel(t, "kernel void poke(global ulong* pointers) { *(global int*)pointers[get_global_id(0)] = 9; }", "poke")
	mustDo(t, k.Run(ctx, gocl.Over(2), must(pointers.Slice(1, 3))))
	wantSame(t, contents(t, values), []int32{0, 9, 0, 0, 0, 0, 9, 0})
}

func TestSVMLivesWhileAnotherMightPointToIt(t *testing.T) {
	d := ownDevice(t)
	if !d.Info().SVM {
		return
	}
	k := kernelOn(t, d, "kernel void peek(global ulong* head) { head[1] = *(global int*)head[0]; }", "peek")
	head := must(gocl.NewSVM[uint64](d, 2))
	func() {
		tail := must(gocl.NewSVM[int32](d, 1<<20))
		mustDo(t, tail.Fill(ctx, 7))
		mustDo(t, head.Write(ctx, []uint64{tail.Address(), 0}))
	}()
	// Once a buffer that was forgotten later is gone, the tail would be too.
	must(gocl.NewBuffer[int32](d, 1))
	collectsTo := func(n int64) bool {
		return process.Eventually(func() bool { runtime.GC(); return d.Stats().Buffers <= n })
	}
	if !collectsTo(2) || d.Stats().Buffers != 2 {
		t.Fatalf("%d buffers are left, want 2", d.Stats().Buffers)
	}
	mustDo(t, k.Run(ctx, gocl.Task(), head))
	wantSame(t, contents(t, head)[1:], []uint64{7})
	if !collectsTo(0) {
		t.Error("SVM that nothing reaches was not collected")
	}
}

func TestAQueuedKernelKeepsTheSVMThatItMightReach(t *testing.T) {
	d := ownDevice(t)
	if !d.Info().SVM {
		return
	}
	k := kernelOn(t, d, "kernel void peek(global ulong* head) { head[1] = *(global int*)head[0]; }", "peek")
	head, tail := must(gocl.NewSVM[uint64](d, 2)), must(gocl.NewSVM[int32](d, 1<<20))
	mustDo(t, tail.Fill(ctx, 7))
	mustDo(t, head.Write(ctx, []uint64{tail.Address(), 0}))
	gate, open := gocl.NewUserEvent()
	ran := must(d.NewQueue()).Submit(k.Call(gocl.Task(), head), gate)
	mustDo(t, tail.Close())
	open(nil)
	mustDo(t, ran.Wait(ctx))
	wantSame(t, contents(t, head)[1:], []uint64{7})
}

func TestClosedSVMIsFreedThoughLaunchesOverlapWithoutEnd(t *testing.T) {
	d := ownDevice(t)
	if !d.Info().SVM {
		return
	}
	k, queue := kernelOn(t, d, common, "increment"), must(d.NewQueue())
	finishLast := func() {}
	for range 20 {
		values := must(gocl.NewSVM[float32](d, 1))
		gate, open := gocl.NewUserEvent()
		ran := queue.Submit(k.Call(gocl.Task(), values), gate)
		mustDo(t, values.Close())
		finishLast()
		finishLast = func() {
			open(nil)
			mustDo(t, ran.Wait(ctx))
		}
	}
	defer finishLast()
	if alive := d.Stats().Buffers; alive > 2 {
		t.Errorf("%d buffers are alive", alive)
	}
}

func TestPipesCarryPackets(t *testing.T) {
	d := device(t)
	pipe, err := gocl.NewPipe[int32](d, 8)
	if !d.Info().Pipes {
		wantKind(t, err, gocl.ErrUnsupported)
		return
	}
	mustDo(t, err)
	const source = `
		kernel void put(write_only pipe int p) { for (int i = 1; i < 4; i++) write_pipe(p, &i); }
		kernel void get(read_only pipe int p, global int* out) { for (int v; read_pipe(p, &v) == 0;) *out++ = v; }`
	put, get := kernelOn(t, d, source, "put", gocl.Flags("-cl-std=CL2.0")), kernelOn(t, d, source, "get", gocl.Flags("-cl-std=CL2.0"))
	out := make([]int32, 4)
	mustDo(t, d.Do(ctx, put.Call(gocl.Task(), pipe), get.Call(gocl.Task(), pipe, out)))
	wantSame(t, out, []int32{1, 2, 3, 0})
	wantError(t, put.Run(ctx, gocl.Task(), must(gocl.NewPipe[float32](d, 1))), "float32 does not match int")
}

func TestTheBudgetHoldsAndThePoolGivesWay(t *testing.T) {
	const mebibyte = 1 << 20
	d := ownDevice(t, gocl.WithMemoryBudget(8*mebibyte))
	first := must(gocl.NewBuffer[byte](d, 3*mebibyte))
	mustDo(t, first.Fill(ctx, 1)) // which waits for its zeros
	mustDo(t, first.Close())
	if pools(d) {
		wantSame(t, []int64{d.Stats().PooledBytes}, []int64{3 * mebibyte})
	}
	large := must(gocl.NewBuffer[byte](d, 7*mebibyte+1))
	err := errorOf(gocl.NewBuffer[byte](d, mebibyte))
	wantKind(t, err, gocl.ErrOutOfMemory)
	wantError(t, err, "budget of 8388608")
	wantKind(t, kernelOn(t, d, common, "scribble").Run(ctx, gocl.Over(1), gocl.In(random(mebibyte)), random(1)), gocl.ErrOutOfMemory)
	mustDo(t, large.Close())
	must(gocl.NewBuffer[byte](d, 8*mebibyte))
	wantError(t, errorOf(gocl.Open(gocl.WithMemoryBudget(0))), "must be positive")
}

func TestForgottenBuffersAreCollectedWhenMemoryRunsOut(t *testing.T) {
	d := ownDevice(t, gocl.WithMemoryBudget(4<<20))
	for range 20 {
		must(gocl.NewBuffer[byte](d, 1<<20))
	}
	for d.Stats().Buffers > 0 {
		runtime.GC()
	}
}

func TestACopyLargerThanTheCachesKeepsEveryByte(t *testing.T) {
	n := 128<<20 + 77
	if device(t).Info().PlatformName == "Oclgrind" {
		n = 4099 // an interpreter
	}
	s, got := bytes.Repeat([]byte("seventeen letters"), n/17+1)[:n], make([]byte, n+4)
	b := must(gocl.BufferOf(ownDevice(t), s))
	defer b.Close()
	mustDo(t, b.Read(ctx, got[3:n+3]))
	if !bytes.Equal(got[3:n+3], s) || got[2] != 0 || got[n+3] != 0 {
		t.Error("the bytes differ")
	}
}
