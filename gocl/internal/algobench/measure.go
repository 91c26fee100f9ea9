package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

// A timer runs something once and says how long it took.
type timer func() (time.Duration, error)

// median runs t for about budget. The first run only warms up, unless it is too slow to repeat.
func median(t timer, budget time.Duration, builds bool) (time.Duration, error) {
	taken, err := t()
	if err != nil || !builds && taken > budget {
		return taken, err
	}
	var times []time.Duration
	for start := time.Now(); len(times) == 0 || time.Since(start) < budget; {
		if taken, err = t(); err != nil {
			return 0, err
		}
		times = append(times, taken)
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

// A row is the times of one algorithm. Zero is not measured.
type row struct{ buffers, boost, slices, plain time.Duration }

// workload is the data for one type and length.
type workload[T element] struct {
	*settings
	in, want, got, values []T
	buffers               [3]*gocl.Buffer[T] // in, out, values
}

func measureAll[T element](ctx context.Context, s *settings, n int) (err error) {
	w := workload[T]{settings: s, in: make([]T, n), want: make([]T, n), got: make([]T, n), values: make([]T, n)}
	plainUniform(w.in)
	for i := range w.buffers {
		if w.buffers[i], err = gocl.BufferOf(s.dev, w.in); err != nil {
			return err
		}
		defer w.buffers[i].Close()
	}
	for _, c := range cases[T](ctx) {
		if s.only.MatchString(c.name) {
			r, err := w.measure(ctx, c)
			if err != nil {
				return fmt.Errorf("%s of %d %T: %w", c.name, n, T(0), err)
			}
			printRow(c.name, fmt.Sprintf("%T", T(0)), n, r)
		}
	}
	return nil
}

func (w *workload[T]) measure(ctx context.Context, c benchCase[T]) (r row, err error) {
	var want, got float64
	timed := func(reset, run func() error) timer {
		return func() (time.Duration, error) {
			if c.inPlace {
				if err := reset(); err != nil {
					return 0, err
				}
			}
			start := time.Now()
			err := run()
			return time.Since(start), err
		}
	}
	resetSlice := func(s []T) func() error {
		return func() error { copy(s, w.in); return nil }
	}
	on := func(a arrays[T]) func() error {
		return func() (err error) { got, err = c.gocl(a); return err }
	}
	check := func() error {
		if !c.random && !(near[T](got, want) && slices.EqualFunc(w.got, w.want, same)) {
			return errors.New("gocl and plain Go disagree")
		}
		return nil
	}
	in, out := w.buffers[0], w.buffers[1]
	clear(w.want)
	clear(w.got)
	if err := out.Fill(ctx, 0); err != nil {
		return r, err
	}

	plain := timed(resetSlice(w.want), func() error { want = c.plain(w.in, w.want, w.values); return nil })
	if r.plain, err = median(plain, w.budget, false); err != nil {
		return r, err
	}
	onSlices := on(arrays[T]{algo.SliceOn(w.dev, w.in), algo.SliceOn(w.dev, w.got), algo.Slice(w.values)})
	r.slices, err = median(timed(resetSlice(w.got), onSlices), w.budget, true)
	if err = thenRun(err, check); err != nil {
		return r, err
	}
	onBuffers := on(arrays[T]{in, out, w.buffers[2]})
	r.buffers, err = median(timed(func() error { return in.CopyTo(ctx, out) }, onBuffers), w.budget, true)
	if err = thenRun(err, func() error { return out.Read(ctx, w.got) }, check); err != nil {
		return r, err
	}
	if w.boost != nil && !c.noBoost {
		r.boost, err = median(w.boost.timer(c.name, fmt.Sprintf("%T", T(0)), len(w.in)), w.budget, true)
	}
	return r, err
}

// thenRun runs the steps until there is an error.
func thenRun(err error, steps ...func() error) error {
	for _, step := range steps {
		if err == nil {
			err = step()
		}
	}
	return err
}

func same[T element](a, b T) bool { return a == b || top[T]() == 1 && near[T](float64(a), float64(b)) }

// near allows for rounding in floats.
func near[T element](a, b float64) bool {
	return a == b || top[T]() == 1 && math.Abs(a-b) <= 1e-5*math.Abs(b)
}
