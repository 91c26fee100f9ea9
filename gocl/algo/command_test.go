package algo

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func newQueue(t *testing.T, dev *gocl.Device, opts ...gocl.QueueOption) *gocl.Queue {
	q := must(dev.NewQueue(opts...))
	t.Cleanup(func() { check(q.Close()) })
	return q
}

// forRunners gives f each way to run commands in order.
func forRunners(t *testing.T, f func(t *testing.T, run func(...gocl.Command) error)) {
	t.Run("Do", func(t *testing.T) {
		f(t, func(commands ...gocl.Command) error { return device().Do(t.Context(), commands...) })
	})
	for name, opt := range map[string]gocl.QueueOption{"in order": nil, "out of order": gocl.OutOfOrder()} {
		t.Run(name, func(t *testing.T) {
			q := newQueue(t, device(), opt)
			f(t, func(commands ...gocl.Command) error {
				var last *gocl.Event
				for _, command := range commands {
					last = q.Submit(command, last)
				}
				return q.Finish(t.Context())
			})
		})
	}
}

func TestEachCommandDoesWhatItsFunctionDoes(t *testing.T) {
	forRunners(t, func(t *testing.T, run func(...gocl.Command) error) {
		floats := func(s ...float32) Array[float32] { return bufferOf(t, s) }
		words := func(s ...uint32) Array[uint32] { return bufferOf(t, s) }
		x, f, one := words(3, 1, 4, 2), floats(3, 1, 4, 2), words(0)
		out, two, float, floats4 := words(0, 0, 0, 0), words(0, 0), floats(0), floats(0, 0, 0, 0)
		index, indices, order := bufferOf(t, []int64{0}), bufferOf(t, make([]int64, 4)), Slice([]int32{1, 3, 0, 2})
		random, normal := make([]uint32, 4), make([]float32, 4)
		check(errors.Join(Uniform(t.Context(), Slice(random), 1), Normal(t.Context(), Slice(normal), 1)))
		for _, step := range []func(){
			wantAfter(t, run, MapCommand(out, "x", Vars{"x": x}), out, 3, 1, 4, 2),
			wantAfter(t, run, SortCommand(out), out, 1, 2, 3, 4),
			wantAfter(t, run, SumCommand(one, x), one, 10),
			wantAfter(t, run, DotCommand(one, x, out), one, 25),
			wantAfter(t, run, ReduceCommand(one, x, Plus), one, 10),
			wantAfter(t, run, MapReduceCommand(one, Plus, "x * y", Vars{"x": x, "y": x}), one, 30),
			wantAfter(t, run, MinCommand(float, f), float, 1),
			wantAfter(t, run, MaxCommand(float, f), float, 4),
			wantAfter(t, run, MinIndexCommand(index, f), index, 1),
			wantAfter(t, run, MaxIndexCommand(index, f), index, 2),
			wantAfter(t, run, MinIndexAxisCommand(index, Shape(f, 4), 0), index, 1),
			wantAfter(t, run, MaxIndexAxisCommand(index, Shape(f, 4), 0), index, 2),
			wantAfter(t, run, ReduceAxisCommand(two, Shape(x, 2, 2), 1, Plus), two, 4, 6),
			wantAfter(t, run, MapReduceAxisCommand(two, 0, Plus, "x", Vars{"x": Shape(x, 2, 2)}), two, 7, 3),
			wantAfter(t, run, ScanCommand(out, x, Plus), out, 3, 4, 8, 10),
			wantAfter(t, run, ExclusiveScanCommand(out, x, Plus), out, 0, 3, 4, 8),
			wantAfter(t, run, FilterCommand(index, two, x, "x > limit", Vars{"limit": 3}), index, 1),
			wantAfter(t, run, HistogramCommand(out, x, "x % 7", nil), out, 0, 1, 1, 1),
			wantAfter(t, run, UniformCommand(out, 1), out, random...),
			wantAfter(t, run, NormalCommand(floats4, 1), floats4, normal...),
			wantAfter(t, run, GatherCommand(floats4, f, order, 0), floats4, 1, 2, 3, 4),
			wantAfter(t, run, ScatterCommand(floats4, f, order, 0), floats4, 4, 3, 2, 1),
			wantAfter(t, run, ArgSortCommand(indices, f), indices, 1, 3, 0, 2),
			wantAfter(t, run, TopKCommand(floats4, indices, Shape(f, 4), 4), indices, 2, 0, 3, 1),
			wantAfter(t, run, SortByKeyCommand(f, x), x, 1, 2, 3, 4),
			wantAfter(t, run, SortCommand(words()), two, 4, 3),
		} {
			step()
		}
	})
}

func wantAfter[T Number](t *testing.T, run func(...gocl.Command) error, command gocl.Command, result Array[T], want ...T) func() {
	return func() {
		check(run(command))
		wantContents(t, result, want)
	}
}

func TestAFailedCommandStopsThoseBehindIt(t *testing.T) {
	forRunners(t, func(t *testing.T, run func(...gocl.Command) error) {
		x, words := bufferOf(t, []float32{1, 2}), bufferOf(t, []uint32{5, 6})
		closed := bufferOf(t, []float32{1, 2})
		check(closed.Close())
		for _, c := range []struct {
			command gocl.Command
			want    error
		}{
			{GatherCommand(x, x, Slice([]int32{0, 2}), 0), gocl.ErrInvalid},
			{GatherCommand(x, closed, Slice([]int32{0, 1}), 0), gocl.ErrClosed},
			{FilterCommand(Slice([]int64{0}), Slice([]uint32{0}), words, "x > limit", Vars{"limit": 3}), gocl.ErrInvalid},
			{SumCommand(words, words), gocl.ErrInvalid},
		} {
			err := run(ScanCommand(Slice([]uint32{0, 0}), words, Plus), c.command, gocl.Fill(x, 9))
			if failure, inDo := errors.AsType[*gocl.CommandError](err); !errors.Is(err, c.want) || inDo && failure.Index != 1 {
				t.Errorf("got %v, want %v from the second command", err, c.want)
			}
			wantContents(t, x, []float32{1, 2})
		}
	})
}

func TestABlockingCallComesAfterACheckedCommand(t *testing.T) {
	q, x, y := newQueue(t, device()), bufferOf(t, []float32{1, 2}), bufferOf(t, []float32{0, 0})
	swap := GatherCommand(y, x, bufferOf(t, []int32{1, 0}), 0)
	for range 50 {
		want := contents(t, x)
		slices.Reverse(want)
		q.Submit(swap)
		q.Submit(gocl.Copy(x, y))
		wantContents(t, x, want)
	}
	check(q.Finish(t.Context()))
}

func TestCancelDropsEveryStep(t *testing.T) {
	q, x := newQueue(t, device()), bufferOf(t, []float32{1, 2})
	gate, open := gocl.NewUserEvent()
	event := q.Submit(GatherCommand(x, x, Slice([]int32{1, 0}), 0), gate)
	event.Cancel()
	open(nil)
	if err := event.Wait(t.Context()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	check(q.Finish(t.Context()))
	wantContents(t, x, []float32{1, 2})
}

func TestCommandsInOrderShareTheirScratchMemory(t *testing.T) {
	const n, commands = 1 << 12, 60
	dev := must(gocl.Open(gocl.WithMemoryBudget(512 << 10)))
	defer dev.Close()
	x := must(gocl.NewBuffer[uint32](dev, n+2*commands))
	defer x.Close()
	check(must(x.Slice(0, 1)).Fill(t.Context(), 7))
	all := Shape(x, -1)
	shift := MapCommand(all.Range(0, 1, x.Len()), "x", Vars{"x": all.Range(0, 0, x.Len()-1)})
	check(dev.Do(t.Context(), slices.Repeat([]gocl.Command{shift}, commands)...))

	q := newQueue(t, dev)
	gate, open := gocl.NewUserEvent()
	var submitters sync.WaitGroup
	for range 3 {
		submitters.Go(func() {
			for range commands / 3 {
				q.Submit(shift, gate)
			}
		})
	}
	submitters.Wait()
	open(nil)
	check(q.Finish(t.Context()))
	wantContents(t, x, append(slices.Repeat([]uint32{7}, 2*commands+1), make([]uint32, n-1)...))
}

func TestADoFreesScratchMemoryWhenItRunsOut(t *testing.T) {
	const n, commands = 1 << 12, 40
	dev := must(gocl.Open(gocl.WithMemoryBudget(256 << 10)))
	defer dev.Close()
	x := must(gocl.BufferOf(dev, append([]uint32{7}, make([]uint32, n-1)...)))
	defer x.Close()
	var shifts []gocl.Command
	for all := Shape(x, n); len(shifts) < commands; all = all.Range(0, 0, all.Len()-1) {
		shifts = append(shifts, MapCommand(all.Range(0, 1, all.Len()), "x", Vars{"x": all.Range(0, 0, all.Len()-1)}))
	}
	check(dev.Do(t.Context(), shifts...))
	wantContents(t, x, append(slices.Repeat([]uint32{7}, commands+1), make([]uint32, n-commands-1)...))
}

// On a device with its own memory, a slice comes back whole, which must not undo the other half's work.
func TestGoroutinesWriteViewsOfOneSlice(t *testing.T) {
	s := make([]uint32, 2*500)
	var writers sync.WaitGroup
	for column := range 2 {
		writers.Go(func() {
			own := Shape(Slice(s), -1, 2).Index(1, column)
			for v := range uint32(30) {
				check(Map(t.Context(), own, "v", Vars{"v": v}))
				if s[column+998] != v {
					t.Errorf("column %d holds %d, want %d", column, s[column+998], v)
				}
			}
		})
	}
	writers.Wait()
	wantContents(t, Slice(s), slices.Repeat([]uint32{29}, len(s)))
}
