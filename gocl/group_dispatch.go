package gocl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A shardOutcome is a member's answer to an assignment.
type shardOutcome struct {
	member int
	began  float64 // once the shared arguments were there
	ended  float64
	err    error
}

// A dispatcher carries out a schedule: it starts and recalls shards, all from the caller's goroutine.
type dispatcher struct {
	*schedule
	job      *groupJob
	start    time.Time
	runners  []shardRunner
	recalls  []context.CancelFunc
	outcomes chan shardOutcome
	done     int
	failures []error
}

func (j *groupJob) run(ctx context.Context) error {
	d := &dispatcher{job: j, start: time.Now(), outcomes: make(chan shardOutcome, len(j.group.members))}
	for _, m := range j.group.members {
		d.runners = append(d.runners, shardRunner{groupMember: m, job: j, args: slices.Clone(j.args)})
		d.recalls = append(d.recalls, func() {})
		defer func(i int) { d.runners[i].close() }(len(d.runners) - 1)
	}
	if j.rows == 0 || j.rowItems == 0 {
		// Nothing runs, but the arguments are checked.
		if err := d.runners[0].share(ctx); err != nil {
			return err
		}
		return d.runners[0].runShard(ctx, rowSpan{0, j.rows})
	}

	members, lineUp, par := j.paces(), everyone, 0.0
	j.group.withHistory(j.sizeClass(), func(h *history) { lineUp, par = h.prepare(members, j.rowItems) })
	d.schedule = newSchedule(j.rows, j.granule(), members, par)
	cold := j.group.coldLaunches()
	defer d.recallAll()
	for d.done < j.rows {
		if err := d.step(ctx); err != nil {
			return err
		}
	}
	compiled := j.group.coldLaunches() > cold
	j.group.withHistory(j.sizeClass(), func(h *history) {
		if !compiled || !h.excuse(d.now()) {
			h.learn(lineUp, members, j.rows, j.rowItems, d.now())
		}
	})
	return nil
}

func (d *dispatcher) now() float64 { return time.Since(d.start).Seconds() }

// step hands out what it can, and waits for a shard to end or to fall due for recall.
func (d *dispatcher) step(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	for member := range d.members {
		if shard := d.assign(member, d.now()); shard != nil {
			d.launch(ctx, member, *shard)
		}
	}
	if !d.anyBusy() {
		return errors.Join(d.failures...)
	}
	var recallDue <-chan time.Time
	late, at := d.nextRecall(d.now())
	if late >= 0 {
		recallDue = time.After(time.Duration(min(at-d.now(), time.Hour.Seconds()) * float64(time.Second)))
	}
	select {
	case outcome := <-d.outcomes:
		return d.settle(ctx, outcome)
	case <-recallDue:
		if d.now() >= at {
			d.members[late].busy.recalled = true
			d.recalls[late]()
		}
		return nil
	}
}

func (d *dispatcher) launch(ctx context.Context, member int, shard assignment) {
	runner := &d.runners[member]
	if !shard.inPlace {
		ctx, d.recalls[member] = context.WithCancel(ctx)
	}
	go func() {
		outcome := shardOutcome{member: member, began: shard.began, err: runner.share(ctx)}
		if outcome.err == nil {
			outcome.began = d.now()
			outcome.err = runner.runShard(ctx, shard.rowSpan)
		}
		outcome.ended = d.now()
		d.outcomes <- outcome
	}()
}

// settle returns an error only if no other member could do better.
func (d *dispatcher) settle(ctx context.Context, o shardOutcome) error {
	m := &d.members[o.member]
	shard := m.busy
	shard.began = o.began
	d.recalls[o.member]()
	if o.err == nil {
		d.finished(o.member, o.ended)
		d.done += shard.length
	} else {
		shard.recalled = shard.recalled && errors.Is(o.err, context.Canceled)
		d.returned(o.member, o.ended, errors.Is(o.err, ErrOutOfMemory))
		if err := ctx.Err(); err != nil {
			return err
		} else if errors.As(o.err, new(*ArgError)) {
			return o.err
		} else if !m.failed {
			return nil
		}
		name := d.runners[o.member].device.info.Name
		d.failures = append(d.failures, fmt.Errorf("%w (member %d, %s)", o.err, o.member, name))
	}
	for _, listener := range d.job.progress {
		if listener != nil {
			listener(Shard{o.member, shard.start, shard.length, d.done, d.job.rows, o.err})
		}
	}
	return nil
}

// recallAll waits until no member can write to the caller's memory.
func (d *dispatcher) recallAll() {
	for _, recall := range d.recalls {
		recall()
	}
	for d.anyBusy() {
		d.members[(<-d.outcomes).member].busy = nil
	}
}
