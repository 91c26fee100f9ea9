package algo

import (
	"context"
	"errors"
	"fmt"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/private"
)

// A job gathers one call's commands and scratch memory, to run them with one wait. It keeps its first error,
// after which its methods do nothing, so an algorithm reads as a plain list of steps.
//
// A call first names its operands, then calls start, and then plans its steps.
type job struct {
	ctx       context.Context
	name      string
	blocking  bool // it runs its own commands, so it may look at results as it plans
	dev       *gocl.Device
	state     *deviceState
	shape     shape
	commands  []gocl.Command
	pool      *scratchPool
	scratches []*operand
	deferrals [][2]operand // slices, and the copies that stand in for them
	result    operand      // of a blocking call that gives one value
	onBuffers bool         // whether any of the caller's arrays is one
	hasState  bool         // whether its commands use memory of the job's own
	err       error
}

func (j *job) fail(err error) {
	if j.err == nil && err != nil {
		j.err = inCall(j.name, err)
	}
}

// callError is an error whose text names the function that failed.
type callError struct{ error }

func (e callError) Unwrap() error { return e.error }

func inCall(name string, err error) error {
	if _, isNamed := errors.AsType[callError](err); isNamed || err == nil {
		return err
	}
	return callError{fmt.Errorf("algo.%s: %w", name, err)}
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
	case o.dev != nil && o.dev != j.dev && j.blocking:
		j.refuse("%s is on another *gocl.Device than the call's other arrays", name)
	case o.dev != nil && o.dev != j.dev:
		j.refuse("%s is on another *gocl.Device than the one that runs the command", name)
	}
	j.onBuffers = j.onBuffers || o.storage != 0
	return o
}

// start settles the device and reports whether there is anything to plan.
func (j *job) start() bool {
	if j.err == nil && j.dev == nil {
		var err error
		j.dev, err = defaultDevice()
		j.fail(err)
	}
	if j.err == nil {
		j.state = stateOf(j.dev)
		j.shape = j.state.shape
		j.pool.state = j.state
	}
	return j.err == nil
}

// launch plans a kernel over some groups. The arguments of the program's value follow args.
func (j *job) launch(p program, name string, groups int, args ...any) {
	j.call(p, name, gocl.Over(groups*j.shape.group).Group(j.shape.group), append(args, p.args()...)...)
}

func (j *job) call(p program, name string, grid gocl.Grid, args ...any) {
	if j.err != nil {
		return
	}
	kernel, err := j.kernel(&p, name)
	if err != nil {
		j.fail(err)
		return
	}
	j.commands = append(j.commands, kernel.Call(grid, args...))
}

// onHost plans calling f once the commands so far are done. Later ones run only if it succeeds.
func (j *job) onHost(f func() error) {
	name := j.name
	j.hasState = true
	j.commands = append(j.commands, private.HostStep(func() error { return inCall(name, f()) }).(gocl.Command))
}

// deliverDeferred plans what comes after an algorithm's own steps: see deferred.
func (j *job) deliverDeferred() {
	for _, pair := range j.deferrals {
		j.copyOnHost(pair[0], pair[1])
	}
}

// run runs what is planned so far.
func (j *job) run() {
	if j.err == nil {
		err := j.dev.Do(j.ctx, j.commands...)
		if failure, ok := errors.AsType[*gocl.CommandError](err); ok { // its position means nothing to the caller
			err = failure.Err
		}
		j.fail(err)
	}
	j.commands = nil
}

// fetch runs what is planned so far, and then reads a buffer of one element.
func fetch[T Number](j *job, one operand) T {
	result := make([]T, 1)
	if j.err != nil || j.dev.SharesMemory() || one.typ == half {
		j.commands = append(j.commands, gocl.Copy(result, one.arg))
	} else {
		j.call(program{files: "fetch", typ: one.typ, bare: true}, "fetch", gocl.Over(1), one.arg, gocl.Out(result))
	}
	j.run()
	return result[0]
}

// tiles gives the number of tiles that cover n elements. An empty input has one, so that it needs no other path.
func tiles(n, tile int) int { return max(1, (n+tile-1)/tile) }

func roundUp(n, unit int) int { return tiles(n, unit) * unit }
