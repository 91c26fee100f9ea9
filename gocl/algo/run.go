package algo

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/private"
)

// compute runs the job that plan describes. One on slices loses only scratch memory when the worker of an isolated
// device dies, so it runs again: twice if need be, since the kernel that is to blame may be tried a second time.
func compute[R any](ctx context.Context, name string, plan func(*job) R) (R, error) {
	for repeats := 0; ; repeats++ {
		j := &job{ctx: ctx, name: name, blocking: true, commands: make([]gocl.Command, 0, 3), pool: new(scratchPool)}
		result := plan(j)
		if j.deliverDeferred(); j.commands != nil {
			j.run()
		}
		j.returnScratch()
		j.pool.Release(j.err == nil) // the kernels of a job that failed may still be running
		if !errors.Is(j.err, gocl.ErrDeviceLost) || j.state == nil {
			return result, j.err
		}
		if !j.state.isolated {
			forgetDevice(j.dev)
		}
		if !j.state.isolated || j.onBuffers || repeats == 2 {
			return result, j.err
		}
	}
}

// perform is compute with no result.
func perform(ctx context.Context, name string, plan func(*job)) error {
	_, err := compute(ctx, name, func(j *job) (none struct{}) {
		plan(j)
		return none
	})
	return err
}

// computeOne is compute for a job that leaves its result in an array of one element.
func computeOne[T Number](ctx context.Context, name string, plan func(j *job, dst operand)) (T, error) {
	return compute(ctx, name, func(j *job) T {
		plan(j, operand{typ: numberOf[T](), n: 1})
		if j.err != nil {
			return 0
		}
		return fetch[T](j, j.result)
	})
}

// command gives a Command that plans the job each time that it is used. Steps that use no memory of the job's own
// can run any number of times at once, so those are planned only once for a device.
func command(name string, plan func(*job)) gocl.Command {
	var kept atomic.Pointer[job]
	return private.PlannedCommand(func(ctx context.Context, dev any, sequence *private.Sequence) (any, error) {
		if j := kept.Load(); j != nil && j.dev == dev {
			return j.commands, nil
		}
		if sequence.Scratch == nil {
			sequence.Scratch = new(scratchPool)
		}
		j := &job{ctx: ctx, name: name, dev: dev.(*gocl.Device), pool: sequence.Scratch.(*scratchPool)}
		plan(j)
		if len(j.commands) == 0 { // its event needs something to be the end of
			j.zeros(numberOf[uint32](), 1)
		}
		j.returnScratch()
		if j.err == nil && !j.hasState {
			kept.Store(&job{dev: j.dev, commands: j.commands})
		}
		return j.commands, j.err
	}).(gocl.Command)
}
