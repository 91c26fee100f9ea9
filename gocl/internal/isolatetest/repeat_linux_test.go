package isolatetest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

func (r rig) awaitLaunches(t *testing.T, n int64) {
	t.Helper()
	if !process.Eventually(func() bool { return r.Stats().Launches >= n }) {
		t.Fatalf("%d launches, want %d", r.Stats().Launches, n)
	}
}

func TestAKillDuringDeliveryRepeatsNothing(t *testing.T) {
	r := open(t)
	x, all := ramp(0, 16<<20), workers()
	event := must(r.NewQueue(gocl.Profiled())).Submit(r.add.Call(gocl.Over(len(x)), x, 1))
	for atomic.LoadInt32(&x[0]) == 0 && event.Err() == nil {
		runtime.Gosched()
	}
	for _, pid := range all {
		_ = syscall.Kill(pid, syscall.SIGKILL) // that of an earlier test may have ended
	}
	must(0, errors.Join(event.Wait(ctx), checkRamp(x, 1)))
}

func TestAnEndlessRepeatLetsOthersIn(t *testing.T) {
	r := open(t)
	if r.Info().Type != gocl.CPU || r.Info().ComputeUnits < 2 {
		t.Skip("only a CPU with a second core runs a kernel beside an endless one")
	}
	before := r.Stats().Launches
	event := must(r.NewQueue()).Submit(r.spin.Call(gocl.Task(), []int32{0}))
	r.awaitLaunches(t, before+1)
	killWorkers()
	r.awaitLaunches(t, before+2)
	must(r.Build(ctx, source)).Close()
	killWorkers()
	wantLost(t, event.Wait(ctx))
}

func TestAProgramIsNotRebuiltFromAChangedFile(t *testing.T) {
	r, header := open(t), filepath.Join(t.TempDir(), "k.h")
	must(0, os.WriteFile(header, []byte("#define K 4\n"), 0o600))
	k := must(r.BuildKernel(ctx, fmt.Sprintf("#define H %q\n#include H\nkernel void k(global int* x) { *x = K; }", header), "k"))
	must(0, os.WriteFile(header, []byte("#define K 5\n"), 0o600))
	wantLost(t, r.crash())
	wantLost(t, k.Run(ctx, gocl.Task(), []int32{0}), "build it again")
}

func TestAMapThatOutlivesItsWorkerSaysSo(t *testing.T) {
	r := open(t)
	for _, n := range []int{64, 1 << 20} {
		b := must(gocl.NewBuffer[int32](r.Device, n))
		wantLost(t, b.Map(ctx, func([]int32) error { wantLost(t, r.crash()); return nil }), "contents")
	}
}

func TestACrashOnABufferBesideOthersIsPausedToo(t *testing.T) {
	r := open(t)
	bad := must(r.BuildKernel(ctx, "kernel void bad(volatile global int* x) { x[1L << 44] = 1; }", "bad"))
	serving, stop := context.WithCancel(ctx)
	served := make(chan struct{})
	go func() {
		defer close(served)
		for x := ramp(0, 1<<20); serving.Err() == nil; {
			_ = r.add.Run(ctx, gocl.Over(len(x)), x, 0) // other tests check what it gives
		}
	}()
	var err error
	for i := 0; i < 20 && !strings.Contains(fmt.Sprint(err), "not tried again"); i++ {
		err = bad.Run(ctx, gocl.Task(), must(gocl.NewBuffer[int32](r.Device, 1)))
	}
	stop()
	<-served
	wantLost(t, err, "not tried again")
}
