package selftest

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gocl/gocl/gocl"
)

// A longLaunch takes long enough to be timed and interrupted, and far too little for a display's watchdog.
type longLaunch struct {
	kernel        *gocl.Kernel
	seed, out     *gocl.Buffer[uint32]
	items, rounds int
	took          time.Duration
}

// The group is fixed, so that more items need no compilation.
func (l *longLaunch) into(out any) gocl.Command {
	return l.kernel.Call(gocl.Over(l.items).Group(min(64, l.kernel.Limits().GroupMultiple)), l.seed, out, l.rounds)
}

func (t *trial) longLaunch() *longLaunch {
	const longEnough = 20 * time.Millisecond
	l := &longLaunch{kernel: t.kernel("spin"), seed: t.bufferOf(random(1)), rounds: 64}
	l.items = 4 * min(64, l.kernel.Limits().GroupMultiple)
	for {
		l.out, l.took = need(gocl.NewBuffer[uint32](t.dev, l.items)), time.Hour
		// The first may compile, and another process may hold up any of them.
		for try := 0; try < 5 && l.took > longEnough; try++ {
			began := time.Now()
			must(t.dev.Do(t.ctx, l.into(l.out)))
			l.took = min(l.took, time.Since(began))
		}
		switch {
		case l.took > longEnough || l.items >= 4<<20:
			return l
		case l.rounds < 1<<14: // llvmpipe cuts longer loops short
			l.rounds *= 4
		default:
			l.items *= 2
		}
		must(l.out.Close())
	}
}

// profiledTimes finds a clock that counts in the wrong unit. A busy host stretches the wall clock's time, so one
// launch that agrees is enough.
func profiledTimes(t *trial) {
	l, queue := t.longLaunch(), need(t.dev.NewQueue(gocl.Profiled()))
	var device, wall time.Duration
	for range 10 {
		began := time.Now()
		event := queue.Submit(l.into(l.out))
		must(event.Wait(t.ctx))
		wall, device = time.Since(began), need(event.Timing()).Duration()
		if device >= wall/8 && device <= wall+wall/4 {
			return
		}
	}
	failf("a kernel was profiled at %v, and took %v by the wall clock", device, wall)
}

func cancellation(t *trial) {
	l := t.longLaunch()
	untouched := random(small)
	buffer := t.bufferOf(untouched)
	interrupt := func(commands ...gocl.Command) (interrupted bool) {
		ctx, cancel := context.WithTimeout(t.ctx, l.took/4)
		defer cancel()
		err := t.dev.Do(ctx, commands...)
		if !errors.Is(err, context.DeadlineExceeded) {
			must(err)
		}
		return err != nil
	}

	out := random(l.items)
	interrupt(l.into(out))
	atReturn := slices.Clone(out)
	must(l.seed.Fill(t.ctx, 1)) // waits for the cancelled kernel, which reads it
	must(t.dev.Do(t.ctx, l.into(l.out)))
	same("a slice after its call was cancelled", out, atReturn)

	if !interrupt(append(slices.Repeat([]gocl.Command{l.into(l.out)}, 500), gocl.Fill(buffer, uint32(0)))...) {
		failf("500 kernels of %v each were not cancelled", l.took)
	}
	must(l.seed.Fill(t.ctx, 1))
	same("a buffer that a cancelled chain would have filled", read(t, buffer), untouched)

	gate, open := gocl.NewUserEvent()
	event := need(t.dev.NewQueue()).Submit(gocl.Fill(buffer, uint32(0)), gate)
	event.Cancel()
	open(nil)
	if err := event.Wait(t.ctx); !errors.Is(err, context.Canceled) {
		failf("a cancelled event ended with %v", err)
	}
	same("a buffer that a cancelled event would have filled", read(t, buffer), untouched)
}
