package gocl

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestGroupStreamsThroughSmallDevices(t *testing.T) {
	const budget = 256 << 10
	g := groupOf(t, groupMust(Open(WithMemoryBudget(budget))), groupMust(Open(WithMemoryBudget(budget))))
	newStepJob(4*budget/(3*4*stepWidth)).complete(t, g)
}

func TestGroupShrinksShardsThatDoNotFit(t *testing.T) {
	g := groupOf(t, groupMust(Open()))
	run, refused := g.members[0].run, 0
	g.members[0].run = func(ctx context.Context, grid Grid, args ...any) error {
		if grid.shape.Size[1] > 100 {
			refused++
			return ErrOutOfMemory
		}
		return run(ctx, grid, args...)
	}
	if newStepJob(4099).complete(t, g); refused == 0 || refused > 8 {
		t.Errorf("%d shards were too large", refused)
	}
}

// breakFirstLaunch makes the first launch of any member scribble on its outputs and end as fail says. That
// member does the same from then on.
func breakFirstLaunch(g *Group, fail func(context.Context) error) {
	var broken atomic.Int64
	for i := range g.members {
		run := g.members[i].run
		g.members[i].run = func(ctx context.Context, grid Grid, args ...any) error {
			if broken.CompareAndSwap(0, int64(i+1)); broken.Load() != int64(i+1) {
				return run(ctx, grid, args...)
			}
			*(*uint32)(args[4].(Arg).data) = 0xbad
			err := fail(ctx)
			if ctx.Err() == nil {
				*(*uint32)(args[5].(Arg).data) = 0xbad
			}
			return err
		}
	}
}

func TestGroupMovesAFailedShard(t *testing.T) {
	g := pairGroup(t)
	breakFirstLaunch(g, func(context.Context) error { return ErrDeviceLost })
	for job := range 6 {
		j := newStepJob(4099).complete(t, g)
		if job == 0 && !slices.ContainsFunc(j.shards, func(s Shard) bool { return errors.Is(s.Err, ErrDeviceLost) }) {
			t.Error("progress did not tell of the failure")
		}
	}
}

func TestGroupLeavesAStalledMemberBehind(t *testing.T) {
	g := pairGroup(t)
	breakFirstLaunch(g, func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
	for range 6 {
		newStepJob(4099).complete(t, g)
	}
}

func TestGroupFailsWhenEveryMemberHas(t *testing.T) {
	g, j := pairGroup(t), newStepJob(100)
	for i := range g.members {
		g.members[i].run = func(context.Context, Grid, ...any) error { return ErrDeviceLost }
	}
	if err := j.run(t.Context(), g); !errors.Is(err, ErrDeviceLost) || strings.Count(err.Error(), "(member ") != 2 {
		t.Errorf("got %v", err)
	}
}

func TestGroupCancellation(t *testing.T) {
	g, j := pairGroup(t), newStepJob(4099)
	ctx, cancel := context.WithCancel(t.Context())
	if err := j.run(ctx, g, func(Shard) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if first := j.shards[0]; !j.isDone(first.Start*stepWidth) || j.isDone(len(j.in)-1) {
		t.Errorf("%+v should be done, and the last row not", first)
	}
	for i, state := range j.state {
		if state != uint32(i) && !j.isDone(i) {
			t.Fatalf("element %d is neither done nor as it was", i)
		}
	}
	newStepJob(4099).complete(t, g)
}
