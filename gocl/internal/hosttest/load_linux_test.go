package hosttest

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

// A way is one of the ways to launch a kernel and wait for it.
type way func(kernel *gocl.Kernel, grid gocl.Grid, args ...any) error

func waysToWait(t *testing.T, device *gocl.Device) map[string]way {
	queue := must(device.NewQueue())
	return map[string]way{
		"Run": func(kernel *gocl.Kernel, grid gocl.Grid, args ...any) error {
			return kernel.Run(context.Background(), grid, args...)
		},
		"cancellable Run": func(kernel *gocl.Kernel, grid gocl.Grid, args ...any) error {
			return kernel.Run(t.Context(), grid, args...)
		},
		"Wait": func(kernel *gocl.Kernel, grid gocl.Grid, args ...any) error {
			return queue.Submit(kernel.Call(grid, args...)).Wait(context.Background())
		},
		"Done": func(kernel *gocl.Kernel, grid gocl.Grid, args ...any) error {
			event := queue.Submit(kernel.Call(grid, args...))
			<-event.Done()
			return event.Err()
		},
	}
}

func TestManyGoroutinesShareFewThreads(t *testing.T) {
	if !process.IsChild() {
		process.Child{}.Run(t)
		return
	}
	const goroutines = 20000
	device, divide := open(t, "divide")
	checkDivide(t, divide)
	ways := slices.Collect(maps.Values(waysToWait(t, device)))
	ways = append(ways, func(_ *gocl.Kernel, _ gocl.Grid, args ...any) error {
		got, err := gocl.ExecuteAs[int32](source, "divide", gocl.Best, gocl.Best, args[:2]...)
		copy(args[2].([]int32), got)
		return err
	})

	before := process.Measure(t).Threads
	start := make(chan struct{})
	var done sync.WaitGroup
	for i := range int32(goroutines) {
		done.Go(func() {
			<-start
			got := make([]int32, 4)
			err := ways[int(i)%len(ways)](divide, gocl.Over(4), []int32{0, 2 * i, 4 * i, 6 * i}, 2, got)
			if err != nil || [4]int32(got) != [4]int32{0, i, 2 * i, 3 * i} {
				t.Errorf("goroutine %d: got %v, %v", i, got, err)
			}
		})
	}
	close(start)
	done.Wait()

	// Go keeps the threads that it has made, so their number now is their peak.
	grown := process.Measure(t).Threads - before
	t.Logf("%d goroutines added %d threads to %d", goroutines, grown, before)
	if limit := 128 + 8*runtime.NumCPU(); grown > limit {
		t.Errorf("that is over %d", limit)
	}
}

func TestWaitingDoesNotBurnACore(t *testing.T) {
	if !process.IsChild() {
		process.Child{}.Run(t)
		return
	}
	device, churn := open(t, "churn")
	state := must(gocl.NewBuffer[uint32](device, 1))
	info := device.Info()
	onHost := info.Type&gocl.CPU != 0 || os.Getenv("FAULTY_PLAY") != "" || strings.Contains(info.PlatformName, "Portable")
	for name, wait := range waysToWait(t, device) {
		// Lengthen the kernel until it dwarfs any brief spin, and the clock's tick.
		var kernel, waiting time.Duration
		for rounds := 1 << 16; kernel < 250*time.Millisecond && rounds <= math.MaxUint32; rounds *= 2 {
			before, began := process.ThreadTimes(t), time.Now()
			if err := wait(churn, gocl.Task(), state, rounds); err != nil {
				t.Fatal(err)
			}
			kernel, waiting = time.Since(began), 0
			var busiest time.Duration
			for thread, total := range process.ThreadTimes(t) {
				waiting += total - before[thread]
				busiest = max(busiest, total-before[thread])
			}
			if onHost {
				kernel, waiting = busiest, waiting-busiest
			}
			if rounds == 1<<16 {
				kernel = 0 // the first launch compiles
			}
		}
		t.Logf("%s: %v of CPU time beside a kernel of %v", name, waiting, kernel)
		if waiting > kernel/3 {
			t.Error("that is a spin")
		}
	}
}

func TestExitWithWorkInFlight(t *testing.T) {
	const lastWords = "leaving\n"
	if !process.IsChild() {
		out, err := process.Child{Env: []string{"GOCL_CACHE=" + t.TempDir()}}.Command(t).CombinedOutput()
		if err != nil || !strings.HasSuffix(string(out), lastWords) {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	device, churn := open(t, "churn")
	queue := must(device.NewQueue())
	launches := gocl.Stats().Launches
	go func() {
		for {
			queue.Submit(churn.Call(gocl.Task(), []uint32{1}, 1<<20))
			must(0, churn.Run(context.Background(), gocl.Task(), []uint32{1}, 1<<20))
		}
	}()
	go func() {
		for {
			must(device.Build(context.Background(), source, gocl.Define("UNIQUE", time.Now().UnixNano())))
		}
	}()
	if !process.Eventually(func() bool { return gocl.Stats().Launches > launches+2 }) {
		t.Fatal("no work started")
	}
	fmt.Print(lastWords)
	os.Exit(0)
}
