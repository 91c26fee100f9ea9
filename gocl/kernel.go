package gocl

import (
	"context"
	"slices"
	"time"

	"github.com/gocl/gocl/cshim"
)

// Kernel is a function of a program. Its arguments are given for each call, so any number of goroutines
// may run it at once.
type Kernel struct {
	handle *handle[cshim.Kernel]
	device *Device
	name   string
}

// Run runs the kernel over the grid and waits for it. A plain slice behaves as in a Go call: the caller
// sees what the kernel wrote. See the package's documentation for what else an argument may be.
//
// It comes after the commands that queues have on its buffers and images, but for those that a user event
// holds back. If ctx ends first, Run returns its error, and from then on nothing writes to the slices.
func (k *Kernel) Run(ctx context.Context, grid Grid, args ...any) error {
	c := newCall(1)
	_, err := c.run(ctx, orClosed(k).device, cshim.Device{}, c.addCommand(cshim.Launch, k, &grid, args))
	return err
}

// Call gives a launch as a value, for [Queue.Submit] or [Device.Do].
func (k *Kernel) Call(grid Grid, args ...any) (command Command) {
	command = Command{kind: cshim.Launch, kernel: k, grid: grid, args: slices.Clone(args)}
	if hasImageToCopy(args) {
		command = copyingInTurn(command)
	}
	return command
}

// Tune times the work-group sizes that are legal for the grid, on scratch copies of the arguments, and
// returns the grid with the fastest. It takes up to a few seconds. A kernel that has local memory is never
// given a larger group than it would have had.
func (k *Kernel) Tune(ctx context.Context, grid Grid, args ...any) (Grid, error) {
	const budget = 3 * time.Second
	ctx = orBackground(ctx)
	c := newCall(1)
	err := c.addCommand(cshim.Launch, k, &grid, args)
	if err == nil {
		err = k.device.calls.enter(ctx)
	}
	if err != nil {
		c.free()
		return grid, err
	}
	best, err := await(ctx, c.batch.Tune(budget, isCancellable(ctx)), waitInEngine, func(cshim.Grid) { c.leave(k.device) })
	if err != nil {
		return grid, err
	}
	return Grid{shape: best}, nil
}

// Name gives the kernel's name.
func (k *Kernel) Name() string { return orClosed(k).name }

// Params describes the kernel's parameters.
func (k *Kernel) Params() []Param {
	return peek(orClosed(k).handle, func(raw cshim.Kernel) []Param { return mapSlice(raw.Params(), paramOf) })
}

// KernelLimits is what a kernel needs and allows on its device.
type KernelLimits struct {
	MaxGroupSize, GroupMultiple int    // groups run best at a multiple of GroupMultiple
	RequiredGroup               [3]int // from reqd_work_group_size, else zeros
	LocalMemory, PrivateMemory  int64  // bytes for each group, and for each work-item
}

// Limits gives the kernel's work-group limits.
func (k *Kernel) Limits() KernelLimits {
	return KernelLimits(peek(orClosed(k).handle, cshim.Kernel.Limits))
}

// Handle gives a cl_kernel that gocl itself does not launch.
func (k *Kernel) Handle() uintptr { return peek(orClosed(k).handle, cshim.Kernel.Raw) }

// Close lets go of the kernel. Launches that have begun go on.
func (k *Kernel) Close() error {
	orClosed(k).handle.close()
	return nil
}
