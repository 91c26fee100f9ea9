package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/operand"
)

// timings are nanoseconds in JSON.
type timings struct {
	Build    time.Duration
	FirstRun time.Duration // some drivers finish compiling in it
	Run      time.Duration // the median, from host memory to host memory
	Device   time.Duration // the median, by the device's clock
	Runs     int
}

func (t *timings) String() string {
	round := func(d time.Duration) string { return fmt.Sprintf("%10.3f ms", d.Seconds()*1000) }
	return fmt.Sprintf("build      %s\nfirst run  %s\nrun        %s  with transfers, median of %d\non device  %s\n",
		round(t.Build), round(t.FirstRun), round(t.Run), t.Runs, round(t.Device))
}

func measure(ctx context.Context, dev *gocl.Device, kernel *gocl.Kernel, grid gocl.Grid, launch *operand.Launch) (*timings, error) {
	const fewestRuns, mostRuns, enough = 3, 100, time.Second
	queue, err := dev.NewQueue(gocl.Profiled())
	if err != nil {
		return nil, err
	}
	defer queue.Close()

	var host, device []time.Duration
	for began := time.Now(); len(host) <= fewestRuns || len(host) <= mostRuns && time.Since(began) < enough; {
		call := kernel.Call(grid, launch.Args((*operand.Operand).Scratch)...)
		start := time.Now()
		event := queue.Submit(call)
		if err := event.Wait(ctx); err != nil {
			return nil, err
		}
		host = append(host, time.Since(start))
		timing, err := event.Timing()
		if err != nil {
			return nil, err
		}
		device = append(device, timing.Duration())
	}
	return &timings{FirstRun: host[0], Run: median(host[1:]), Device: median(device[1:]), Runs: len(host) - 1}, nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
