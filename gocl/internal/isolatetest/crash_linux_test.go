package isolatetest

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
	"github.com/gocl/gocl/gocl/internal/process"
)

func TestACrashIsAnErrorAndChangesNoSlice(t *testing.T) {
	r := open(t)
	cause := "SIGSEGV"
	if r.Info().Type == gocl.GPU && strings.Contains(r.Info().Name, "NVIDIA") {
		cause = "bad access"
	}
	for _, n := range []int{1, 1 << 20} {
		for _, ctx := range []context.Context{ctx, t.Context()} {
			x := ramp(5, n)
			wantLost(t, r.poke.Run(ctx, gocl.Task(), x, wild), "kernel poke", cause)
			must(0, checkRamp(x, 5))
			r.wantWorking(t)
		}
	}
}

func TestMemorySaysThatItIsLost(t *testing.T) {
	r := open(t)
	queue := must(r.NewQueue())
	for _, n := range []int{64, 1 << 20} {
		b := must(gocl.BufferOf(r.Device, ramp(0, n)))
		picture := must(gocl.NewBlankImage(r.Device, gocl.ImageSpec{Width: 1024, Height: max(1, n/1024)}))
		gate, release := gocl.NewUserEvent()
		got := ramp(9, n)
		submitted := must(r.NewQueue()).Submit(gocl.Copy(got, b), gate)
		wantLost(t, r.crash())
		release(nil)
		mapErr := b.Map(ctx, func([]int32) error { return nil })
		_, imageErr := picture.RGBA(ctx)
		for _, err := range []error{
			submitted.Wait(ctx), b.Read(ctx, got), b.Write(ctx, got), b.Fill(ctx, 1), mapErr, imageErr,
			r.add.Run(ctx, gocl.Over(n), b, 1), queue.Submit(r.add.Call(gocl.Over(n), b, 1)).Wait(ctx),
		} {
			wantLost(t, err, "contents", "poke")
		}
		must(0, errors.Join(checkRamp(got, 9), b.Close(), picture.Close()))

		fresh := must(gocl.BufferOf(r.Device, ramp(0, n)))
		queue.Submit(r.add.Call(gocl.Over(n), fresh, 3))
		queue.Submit(gocl.Copy(got, fresh))
		must(0, errors.Join(queue.Finish(ctx), checkRamp(got, 3)))
	}
}

func TestEveryKindOfProgramIsRebuilt(t *testing.T) {
	r := open(t)
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "k.h"), []byte("#define K 4\n"), 0o600))
	const one = "kernel void k(global int* x) { *x = K; }"
	defined := must(r.Build(ctx, one, gocl.Define("K", 4)))
	programs := map[string]*gocl.Program{
		"included": must(r.Build(ctx, "#include \"k.h\"\n"+one, gocl.IncludeDir(dir))),
		"saved":    must(r.BuildBinary(ctx, must(defined.Binary()))),
		"linked": must(r.Link(ctx, []*gocl.Program{
			must(r.Build(ctx, "int four(void);\n#define K four()\n"+one, gocl.CompileOnly())),
			must(r.Build(ctx, "int four(void) { return 4; }", gocl.CompileOnly())),
		})),
	}
	sample := must(r.BuildKernel(ctx, `kernel void k(read_only image2d_t in, sampler_t s, global float* red) {
		*red = read_imagef(in, s, (float2)(1, 0.5f)).x; }`, "k"))
	picture := &image.RGBA{Pix: []byte{255, 0, 0, 0, 255, 0, 0, 0}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	must(0, os.Remove(filepath.Join(dir, "k.h")))
	for range 2 {
		for name, program := range programs {
			x := []int32{0}
			if err := must(program.Kernel("k")).Run(ctx, gocl.Task(), x); err != nil || x[0] != 4 {
				t.Errorf("%s: got %v, %v", name, x, err)
			}
		}
		for _, linear := range []bool{false, true} {
			red := []float32{0}
			if err := sample.Run(ctx, gocl.Task(), picture, gocl.Sampler{Linear: linear}, red); err != nil || red[0] != 1 {
				t.Errorf("sampled %v, %v", red, err)
			}
		}
		wantLost(t, r.crash())
	}
}

func TestVariablesDoNotStartAgainInSilence(t *testing.T) {
	r := open(t)
	const counter = "global int count; kernel void next(global int* x) { *x = ++count; }"
	next, err := r.BuildKernel(ctx, counter, "next")
	if err != nil { // the driver's default language has no variables
		next = must(r.BuildKernel(ctx, counter, "next", gocl.Flags("-cl-std=CL2.0")))
	}
	x := []int32{0}
	must(0, next.Run(ctx, gocl.Task(), x))
	wantLost(t, r.crash())
	wantLost(t, next.Run(ctx, gocl.Task(), x), "variables")
}

func TestTheTimeLimitStopsAKernel(t *testing.T) {
	r := open(t, gocl.WithTimeLimit(5*time.Second))
	wantLost(t, r.spin.Run(ctx, gocl.Task(), []int32{0}), "kernel spin", "time limit")
	r.wantWorking(t)

	t.Setenv("GOCL_ISOLATE", "")
	if _, err := gocl.Open(gocl.WithTimeLimit(time.Second)); !errors.Is(err, gocl.ErrInvalid) {
		t.Errorf("a limit with no worker: got %v", err)
	}
}

func TestTheTimeLimitStopsABuild(t *testing.T) {
	device := must(gocl.Open(gocl.Isolated(), gocl.WithTimeLimit(time.Millisecond)))
	defer device.Close()
	_, err := device.Build(ctx, source)
	wantLost(t, err, "compiler", "time limit")
}

func TestACrashOfTheCompilerIsAnError(t *testing.T) {
	r := open(t)
	_, err := r.Build(ctx, "kernel void k(global int* x) { *x = "+strings.Repeat("~", 1<<20)+"1; }")
	wantLost(t, err, "compiler")
	r.wantWorking(t)
}

func TestAKernelThatAlwaysCrashesIsPaused(t *testing.T) {
	r := open(t)
	bad := must(r.BuildKernel(ctx, "kernel void bad(volatile global int* x) { x[1L << 44] = 1; }", "bad"))
	const calls = 200
	refused := 0
	for range calls {
		err := bad.Run(ctx, gocl.Task(), []int32{0})
		wantLost(t, err, "kernel bad")
		if strings.Contains(err.Error(), "not tried again") {
			refused++
		}
	}
	if refused < calls-10 {
		t.Errorf("%d calls of %d each took a worker", calls-refused, calls)
	}
	r.wantWorking(t)
}

func TestACallBesideAKillRunsAgainOnce(t *testing.T) {
	r := open(t)
	before, queue := r.Stats().Launches, must(r.NewQueue())
	event := queue.Submit(r.spin.Call(gocl.Task(), []int32{0}))
	marker := queue.Submit(gocl.Marker())
	for i := range int64(2) {
		if r.awaitLaunches(t, before+1+i); marker.Err() != nil || !killWorkers() {
			t.Fatalf("after %d kills: %v", i, marker.Err())
		}
	}
	wantLost(t, marker.Wait(ctx), "SIGKILL")
	wantLost(t, event.Err(), "SIGKILL")
	r.wantWorking(t)
}

func TestExecuteAndAlgoHeal(t *testing.T) {
	if !inChild(t, "GOCL_ISOLATE=1") {
		return
	}
	for range 2 {
		_, err := gocl.ExecuteAs[int32]("kernel void k(long at, volatile global int* y) { y[at] = 1; }", "k", gocl.Best, gocl.Best, wild, gocl.Task())
		wantLost(t, err)
		got := must(gocl.ExecuteAs[int32](source, "twice", gocl.Best, gocl.Best, []int32{1, 2}))
		sum := must(algo.Sum(ctx, algo.Slice(got)))
		if !slices.Equal(got, []int32{2, 4}) || sum != 6 {
			t.Errorf("got %v, whose sum is %d", got, sum)
		}
		if n := len(workers()); n != 2 {
			t.Errorf("%d workers, want one for Execute and one for algo", n)
		}
		killWorkers()
	}
}

func TestAlgoKeepsNoLostScratch(t *testing.T) {
	r := open(t)
	for range 2 {
		if sum, err := algo.Sum(ctx, must(gocl.BufferOf(r.Device, ramp(1, 4)))); sum != 10 || err != nil {
			t.Errorf("got %d, %v", sum, err)
		}
		wantLost(t, r.crash())
	}
}

func TestWhatCannotCrossIsRefused(t *testing.T) {
	r := open(t)
	if _, err := gocl.NewSVM[int32](r.Device, 1); !errors.Is(err, gocl.ErrUnsupported) {
		t.Errorf("SVM: got %v", err)
	}
	if !r.IsIsolated() || r.Handle() != 0 || r.ContextHandle() != 0 || r.add.Handle() != 0 {
		t.Error("a raw handle was given out")
	}
}

func TestACrashInProcessNamesTheKernel(t *testing.T) {
	if process.IsChild() {
		device := must(gocl.Open(gocl.WithType(gocl.CPU)))
		t.Fatal(must(device.BuildKernel(ctx, source, "poke")).Run(ctx, gocl.Task(), []int32{0}, wild))
	}
	out, err := process.Child{Env: []string{"GOCL_CHECK=1", "GOCL_ISOLATE=0"}}.Command(t).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "gocl: crash while the kernel poke was running") {
		t.Errorf("got %v\n%s", err, out)
	}
}
