package gocl

import (
	"context"

	"github.com/gocl/gocl/cshim"
)

// Command is a launch or a transfer as a value, for [Device.Do] or [Queue.Submit]. It may be used any
// number of times, and is checked each time. [Kernel.Call] makes a launch, and package algo has a Command
// for each of its algorithms.
type Command struct {
	kind   int
	kernel *Kernel
	grid   Grid
	args   []any
	plan   planner
	onHost func() error // only among a planner's steps
}

// Copy copies src to dst, which must be the same size and may overlap. Each is a slice, a *Buffer, an
// *Image, a Go image, or a [Box] of one of those, and at least one is on the device.
func Copy(dst, src any) Command {
	command := Command{kind: cshim.Copy, args: []any{dst, src}}
	if hasImageToCopy(command.args) {
		return copyingInTurn(command)
	}
	return command
}

// Fill sets every element of a *Buffer, or every pixel of an *Image, or those in a [Box] of one.
// A pixel's value is four numbers, as a kernel would write them.
func Fill(dst, value any) Command { return Command{kind: cshim.Fill, args: []any{dst, value}} }

// Migrate moves a *Buffer or an *Image to its device, or with toHost out of the device's memory, ahead of
// its next use. Its contents do not change.
func Migrate(memory any, toHost bool) Command {
	if toHost {
		return Command{kind: cshim.ToHost, args: []any{memory}}
	}
	return Command{kind: cshim.ToDevice, args: []any{memory}}
}

// Marker does nothing, and is done when everything before it in its queue is.
func Marker() Command { return Command{kind: cshim.Marker} }

// Barrier is a [Marker] that everything after it in its queue waits for.
func Barrier() Command { return Command{kind: cshim.Barrier} }

// Box is a rectangular part of one side of a [Copy] or a [Fill], counted in elements or pixels.
type Box struct {
	Of     any
	Origin [3]int // for a Go image, from its Bounds().Min
	Size   [3]int // trailing zeros count as 1
	// Row and Plane are the distances between the rows and planes of a slice or buffer. By default they
	// are the box's own.
	Row, Plane int
}

// Do checks the commands, runs them in order, and waits once, which makes it the fastest way to chain
// kernels. Its error is a [CommandError], which gives the position of the command that failed.
//
// Cancellation is as for [Kernel.Run]. The commands that the driver has, which are about 10 ms of work, run to
// their end. The rest never start.
func (d *Device) Do(ctx context.Context, commands ...Command) error {
	var position int
	var err error
	if arePlain(commands) {
		position, err = d.do(ctx, commands)
	} else {
		position, err = d.doPlanned(orBackground(ctx), commands)
	}
	if err != nil && len(commands) > 0 {
		return &CommandError{position, err, len(commands)}
	}
	return err
}

// do runs plain commands. With an error it gives the position of the one that failed.
func (d *Device) do(ctx context.Context, commands []Command) (int, error) {
	c := newCall(len(commands))
	raw, err := hold(c, orClosed(d).handle, "device")
	described := 0
	for i := 0; i < len(commands) && err == nil; i++ {
		if err = c.add(&commands[i]); err != nil {
			described = i
		}
	}
	ran, err := c.run(ctx, d, raw, err)
	return max(described, ran), err
}

func (c *call) add(command *Command) error {
	return c.addCommand(command.kind, command.kernel, &command.grid, command.args)
}
