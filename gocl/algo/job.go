package algo

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/gocl/gocl/gocl"
)

// A job gathers one call's commands and scratch memory, to run them with one wait. It keeps its first error,
// after which its methods do nothing, so an algorithm reads as a plain list of steps.
//
// A call first names its operands, then calls start, and then plans its steps.
type job struct {
	ctx       context.Context
	name      string
	dev       *gocl.Device
	state     *deviceState
	shape     shape
	commands  []gocl.Command
	scratches []*operand
	written   variable // the call's destination
	onBuffers bool     // whether any of the caller's arrays is one
	deliver   func()   // the last step, if all the others succeed
	err       error
}

// compute runs the job that plan describes. One on slices loses only scratch memory when the worker of an isolated
// device dies, so it runs again: twice if need be, since the kernel that is to blame may be tried a second time.
func compute[R any](ctx context.Context, name string, plan func(*job) R) (R, error) {
	for repeats := 0; ; repeats++ {
		j := &job{ctx: ctx, name: name, commands: make([]gocl.Command, 0, 3)}
		result := plan(j)
		j.finish()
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

func (j *job) fail(err error) {
	if j.err == nil && err != nil {
		j.err = fmt.Errorf("algo.%s: %w", j.name, err)
	}
}

// invalidError is a mistake of the caller's.
type invalidError struct{ error }

func (invalidError) Is(target error) bool { return target == gocl.ErrInvalid }
func (e invalidError) Unwrap() error      { return e.error }

func (j *job) refuse(format string, args ...any) { j.fail(invalidError{fmt.Errorf(format, args...)}) }

// operand checks one of the caller's values and takes its device.
func (j *job) operand(name string, v any) operand {
	o, err := operandOf(v)
	switch {
	case err != nil:
		j.refuse("%s: %w", name, err)
	case j.dev == nil:
		j.dev = o.dev
	case o.dev != nil && o.dev != j.dev:
		j.refuse("%s is on another *gocl.Device than the call's other arrays", name)
	}
	j.onBuffers = j.onBuffers || o.storage != 0
	if dst := j.written; o.storage != 0 && o.overlaps(dst.operand) && (!o.alignedWith(dst.operand) || o.n != dst.n) {
		j.refuse("%s overlaps %s, which is written: pass the same elements for both, or a copy", name, dst.name)
	}
	return o
}

// destination is operand for the array that the call writes, which it names first.
func (j *job) destination(name string, v any) operand {
	j.written = variable{name, j.operand(name, v)}
	return j.written.operand
}

func (j *job) wantLength(name string, o operand, n int) {
	if o.n != n {
		j.refuse("%s has %d elements, want %d like the call's other arrays", name, o.n, n)
	}
}

// start settles the device and reports whether there is anything to plan.
func (j *job) start() bool {
	if j.err == nil && j.dev == nil {
		var err error
		j.dev, err = defaultDevice()
		j.fail(err)
	}
	if j.err == nil {
		j.state, j.shape = stateOf(j.dev), shapeOf(j.dev)
	}
	return j.err == nil
}

func (j *job) copy(dst, src operand) {
	j.commands = append(j.commands, gocl.Copy(dst.arg, src.arg))
}

// snapshot gives a copy of o on the device.
func (j *job) snapshot(o operand) operand {
	duplicate := j.scratch(o.typ, o.n)
	j.copy(duplicate, o)
	return duplicate
}

// resident gives o in a form that several kernels can read with no transfer for each.
func (j *job) resident(o operand) operand {
	if o.host && !j.dev.SharesMemory() {
		return j.snapshot(o)
	}
	return o
}

// apart gives o in a form that writing dst[i] does not change, except at i.
func (j *job) apart(o, dst operand) operand {
	if o.overlaps(dst) && !o.alignedWith(dst) {
		return j.snapshot(o)
	}
	return o
}

// deferred gives dst in a form that a step other than the last may write. A worker's death must leave a slice as it
// was, so there a copy stands in for it until the job has succeeded.
func (j *job) deferred(dst operand) operand {
	if !dst.host || !j.state.isolated {
		return dst
	}
	own := reflect.ValueOf(dst.arg)
	clone := reflect.AppendSlice(reflect.Zero(own.Type()), own)
	j.deliver = func() { reflect.Copy(own, clone) }
	return sliceOperand(clone.Interface(), dst.typ)
}

// launch plans a kernel over some groups. The arguments of the program's value follow args.
func (j *job) launch(p program, name string, groups int, args ...any) {
	j.call(p, name, gocl.Over(groups*j.shape.group).Group(j.shape.group), append(args, p.value.args...)...)
}

func (j *job) call(p program, name string, grid gocl.Grid, args ...any) {
	if j.err != nil {
		return
	}
	kernel, err := j.kernel(p, name)
	if err != nil {
		j.fail(err)
		return
	}
	j.commands = append(j.commands, kernel.Call(grid, args...))
}

// run runs what is planned so far.
func (j *job) run() {
	if j.err == nil {
		err := j.dev.Do(j.ctx, j.commands...)
		if inner := errors.Unwrap(err); inner != nil { // the position of a command means nothing to the caller
			err = inner
		}
		j.fail(err)
	}
	j.commands = nil
}

// fetch runs what is planned so far, and then reads a buffer of one element.
func fetch[T Number](j *job, one operand) T {
	result := make([]T, 1)
	if j.dev.SharesMemory() {
		j.commands = append(j.commands, gocl.Copy(result, one.arg))
	} else {
		j.call(program{files: "fetch", typ: one.typ, bare: true}, "fetch", gocl.Over(1), one.arg, gocl.Out(result))
	}
	j.run()
	return result[0]
}

func (j *job) finish() {
	if len(j.commands) > 0 {
		j.run()
	}
	j.releaseScratch()
	if j.err == nil && j.deliver != nil {
		j.deliver()
	}
}

// tiles gives the number of tiles that cover n elements. An empty input has one, so that it needs no other path.
func tiles(n, tile int) int { return max(1, (n+tile-1)/tile) }
