package isolatetest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
	"github.com/gocl/gocl/gocl/internal/process"
)

var deaths = flag.Int("deaths", 10, "how many workers to crash or kill under the callers")

// call adds to a slice in place, so that running twice or by half shows. It must do all of that or nothing.
func (r rig) call(t *testing.T, random *rand.Rand, queue *gocl.Queue) error {
	start, k := random.Int32N(1000), 1+random.Int32N(1000)
	x := ramp(start, []int{64, 1 << 12, 1 << 17}[random.IntN(3)])
	grid := gocl.Over(len(x)).Group(64)
	var err error
	switch random.IntN(3) {
	case 0:
		err = r.add.Run(ctx, grid, x, k)
	case 1:
		err = r.add.Run(t.Context(), grid, x, k)
	case 2:
		queue.Submit(r.add.Call(grid, x, k))
		err = queue.Finish(ctx)
	}
	if err == nil {
		start += k
	}
	if wrong := checkRamp(x, start); wrong != nil {
		t.Errorf("%v, after %v", wrong, err)
	}
	return err
}

// serve has 64 callers call while each of `events` is made to happen, and counts their calls.
func (r rig) serve(t *testing.T, call func(*rand.Rand, *gocl.Queue) error, events int, event func(*rand.Rand)) (right, lost int64) {
	var callers sync.WaitGroup
	var rights, losses atomic.Int64
	serving, stop := context.WithCancel(ctx)
	for i := range uint64(64) {
		queue := must(r.NewQueue())
		callers.Go(func() {
			defer queue.Close()
			for random := rand.New(rand.NewPCG(i, 0)); serving.Err() == nil; {
				switch err := call(random, queue); {
				case err == nil:
					rights.Add(1)
				case errors.Is(err, gocl.ErrDeviceLost):
					losses.Add(1)
				default:
					t.Error(err)
				}
			}
		})
	}
	random := rand.New(rand.NewPCG(0, 1))
	for range events {
		// One time in four the next worker has not even started.
		if seen := rights.Load(); random.IntN(4) > 0 && !process.Eventually(func() bool { return rights.Load() > seen+64 }) {
			t.Error("the device has stopped serving")
			break
		}
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		event(random)
	}
	stop()
	callers.Wait()
	return rights.Load(), losses.Load()
}

func TestCallersBesideCrashesNeverFail(t *testing.T) {
	r := open(t)
	call := func(random *rand.Rand, queue *gocl.Queue) error { return r.call(t, random, queue) }
	if right, lost := r.serve(t, call, 6, func(*rand.Rand) { wantLost(t, r.crash(), "poke") }); right == 0 || lost > 0 {
		t.Errorf("%d calls were right and %d were lost", right, lost)
	}
}

func TestCallersAreServedThroughCrashesAndKills(t *testing.T) {
	if !process.IsChild() {
		process.Child{Args: []string{fmt.Sprint("-deaths=", *deaths)}}.Run(t)
		return
	}
	r := open(t)
	call := func(random *rand.Rand, queue *gocl.Queue) error { return r.call(t, random, queue) }
	var usage [2]process.Usage
	for i, events := range []int{*deaths / 5, *deaths} {
		right, lost := r.serve(t, call, events, func(random *rand.Rand) {
			if random.IntN(2) == 0 {
				wantLost(t, r.crash())
			} else if !process.Eventually(killWorkers) {
				t.Error("no worker was started")
			}
		})
		wantLost(t, r.crash())
		r.wantWorking(t)
		for range 3 {
			runtime.GC()
			debug.FreeOSMemory()
		}
		usage[i] = process.Measure(t)
		t.Logf("%d deaths: %d calls were right and %d were lost; %+v", events, right, lost, usage[i])
		if n := len(workers()); n != 1 {
			t.Errorf("%d workers", n)
		}
	}
	if before, after := usage[0], usage[1]; after.Files > before.Files || after.Threads > before.Threads+48 || after.Resident > before.Resident+48<<20 {
		t.Errorf("the host grew from %+v to %+v", before, after)
	}
}

func TestASortIsDoneWhollyOrNotAtAll(t *testing.T) {
	r := open(t)
	sort := func(*rand.Rand, *gocl.Queue) error {
		keys, values := ramp(0, 1000), ramp(5, 1000)
		slices.Reverse(keys)
		slices.Reverse(values)
		err := algo.SortByKey(ctx, algo.SliceOn(r.Device, keys), algo.Slice(values))
		if err != nil {
			slices.Reverse(keys)
			slices.Reverse(values)
		}
		if wrong := errors.Join(checkRamp(keys, 0), checkRamp(values, 5)); wrong != nil {
			t.Errorf("%v, after %v", wrong, err)
		}
		return err
	}
	r.serve(t, sort, 4, func(*rand.Rand) { killWorkers() })
}
