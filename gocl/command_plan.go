package gocl

import (
	"context"
	"errors"

	"github.com/gocl/gocl/gocl/internal/private"
)

// A planner is one of package algo's commands. Each time that it is used, it gives the steps to run in its place.
type planner func(context.Context, *Device, *private.Sequence) ([]Command, error)

func arePlain(commands []Command) bool {
	for i := range commands {
		if commands[i].plan != nil || commands[i].onHost != nil {
			return false
		}
	}
	return true
}

// steps gives the launches, transfers and host steps that c stands for.
func (c *Command) steps(ctx context.Context, d *Device, sequence *private.Sequence) ([]Command, error) {
	if c.plan == nil {
		return []Command{*c}, nil
	}
	if d == nil {
		return nil, closedError("device")
	}
	return c.plan(ctx, d, sequence)
}

// doPlanned is do for any commands. It waits once more for each host step.
func (d *Device) doPlanned(ctx context.Context, commands []Command) (position int, err error) {
	var sequence private.Sequence
	defer func() { sequence.Release(err == nil) }()
	var pending []Command
	var origins []int
	flush := func(next int) (int, error) {
		failed, err := d.do(ctx, pending)
		next = append(origins, next)[failed]
		pending, origins = pending[:0], origins[:0]
		return next, err
	}
	for i := range commands {
		steps, err := commands[i].steps(ctx, d, &sequence)
		if errors.Is(err, ErrOutOfMemory) && len(pending) > 0 { // the earlier commands hold scratch memory
			if failed, err := flush(i); err != nil {
				return failed, err
			}
			sequence.Release(false)
			steps, err = commands[i].steps(ctx, d, &sequence)
		}
		if err != nil && ctx.Err() != nil && len(origins) > 0 { // a cancellation counts the commands that ran
			return origins[0], err
		} else if err != nil {
			return i, err
		}
		for _, step := range steps {
			if step.onHost == nil {
				pending, origins = append(pending, step), append(origins, i)
			} else if failed, err := flush(i); err != nil {
				return failed, err
			} else if err := step.onHost(); err != nil {
				return i, err
			}
		}
	}
	if len(pending) == 0 {
		return 0, nil
	}
	return flush(len(commands) - 1)
}
