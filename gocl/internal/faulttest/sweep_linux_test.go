package faulttest

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// A trial is something to fail, made anew for each fault so that it always makes the same calls.
type trial struct {
	run   func() error
	close func()
}

// sweep fails the first OpenCL call of a trial, then the second, and so on until there are no more. The library
// may overcome a fault, as by a retry, but must never give a wrong result or a leak, and the next run must work.
func sweep(t *testing.T, slow bool, newTrial func() trial) {
	// One status means that memory is short and the other may mean a lost device, so they take different paths.
	statuses := []int64{outOfResources, outOfHostMemory}
	if slow && !*long {
		statuses = statuses[:1]
	}
	var reported int
	var overcome []string
	for n := 1; ; n++ {
		for _, status := range statuses {
			driver.status.Store(status)
			trial := newTrial()
			var err error
			call := driver.failing(n, func() { err = trial.run() })
			fault := fmt.Sprintf("call %d (%s) failed with %d", n, call, status)
			if errors.Is(err, errWrong) || errors.Is(err, gocl.ErrDeviceLost) || (call == "" && err != nil) {
				t.Errorf("%s: %v", fault, err)
			}
			if err := trial.run(); err != nil {
				t.Errorf("%s, and so did the next run: %v", fault, err)
			}
			trial.close()
			checkNoHandles(t, fault)

			switch {
			case call == "":
				slices.Sort(overcome)
				t.Logf("%d calls; %d faults reported; %d overcome, in %v", n-1, reported, len(overcome), slices.Compact(overcome))
				if reported == 0 {
					t.Error("no fault was reported")
				}
				return
			case err == nil:
				overcome = append(overcome, call)
			default:
				reported++
			}
		}
	}
}

func TestSweepOperations(t *testing.T) {
	drivers := gpu // which makes more calls for each
	if *long {
		drivers = cpuAndGPU
	}
	onDrivers(t, drivers, func() {
		for i, op := range slices.Concat(quickOperations, slowOperations) {
			t.Run(op.name, func(t *testing.T) {
				k := int32(0)
				sweep(t, i >= len(quickOperations), func() trial {
					r := must(openRig(t.Context()))
					return trial{func() error { k++; return op.run(r, k) }, r.close}
				})
			})
		}
	})
}

func TestSweepOpenAndBuild(t *testing.T) {
	build := func(r rig, options ...gocl.BuildOption) (*gocl.Program, error) {
		return r.device.Build(r.ctx, addSource, options...)
	}
	buildAndRun := func(r rig) error {
		return with(build(r))(func(program *gocl.Program) error { return addWith(r, program, 1) })
	}
	linkAndRun := func(r rig) error {
		return with(build(r, gocl.CompileOnly()))(func(object *gocl.Program) error {
			return with(r.device.Link(r.ctx, []*gocl.Program{object}))(func(program *gocl.Program) error { return addWith(r, program, 1) })
		})
	}
	onDrivers(t, cpu, func() {
		must(gocl.Devices())
		type way struct {
			name    string
			use     func(rig) error
			options []gocl.Option
		}
		ways := []way{{"from source", buildAndRun, []gocl.Option{gocl.WithoutCache()}}, {"from the disk cache", buildAndRun, nil}}
		if *long { // No cache holds a link, so each of its trials compiles.
			ways = append(ways, way{"compile and link", linkAndRun, []gocl.Option{gocl.WithoutCache()}})
		}
		for _, test := range ways {
			t.Run(test.name, func(t *testing.T) {
				run := func() error {
					return with(gocl.Open(test.options...))(func(device *gocl.Device) error {
						return test.use(rig{ctx: t.Context(), device: device})
					})
				}
				if err := run(); err != nil {
					t.Fatal(err)
				}
				sweep(t, true, func() trial { return trial{run, func() {}} })
			})
		}
	})
}

func TestSweepListing(t *testing.T) {
	t.Setenv("GOCL_ISOLATE", "0")
	onDrivers(t, cpu, func() {
		var devices []gocl.DeviceInfo
		var err error
		list := func() { devices, err = gocl.Devices() }
		// The loader makes calls of its own as it starts, and ignores their failures.
		if call := driver.failing(20, list); err == nil {
			t.Fatalf("the failure of %q was not reported", call)
		}
		n := 1
		for ; err != nil; n++ {
			if call := driver.failing(n, list); (call == "") != (err == nil) {
				t.Fatalf("call %d (%q) failed, and listing gave %v", n, call, err)
			}
		}
		t.Logf("%d calls", n-2)
		if len(devices) != 1 || devices[0].Name == "" || devices[0].MaxAlloc == 0 {
			t.Errorf("the faults left their mark: %+v", devices)
		}
	})
}

// Level 1 keeps its device for ever, so here a leak is growth from one sweep to the next.
func TestSweepExecute(t *testing.T) {
	onDrivers(t, cpuAndGPU, func() {
		sweepAll := func() map[string]int64 {
			for _, op := range levelOneOperations {
				must(0, op.run(rig{}, 0))
				for n, call := 1, "any"; call != ""; n++ {
					var err error
					call = driver.failing(n, func() { err = op.run(rig{}, int32(n)) })
					if errors.Is(err, errWrong) || (err == nil && n == 1) {
						t.Errorf("%s: call %d (%s) failed: %v", op.name, n, call, err)
					}
					must(0, op.run(rig{}, int32(-n)))
				}
			}
			return driver.handles()
		}
		first, second := sweepAll(), sweepAll()
		for kind, count := range second {
			if count > first[kind] {
				t.Fatalf("handles grew from %v to %v", first, second)
			}
		}
	})
}
