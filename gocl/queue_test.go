package gocl_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gocl/gocl/gocl"
)

func isDone(e *gocl.Event) bool {
	select {
	case <-e.Done():
		return true
	default:
		return false
	}
}

func TestAQueueKeepsOrder(t *testing.T) {
	d, k := device(t), kernel(t, common, "increment")
	for _, n := range routeSizes {
		q, b, s, out := must(d.NewQueue()), must(gocl.NewBuffer[float32](d, n)), random(n), make([]float32, n)
		for range 5 {
			q.Submit(gocl.Copy(b, s))
			for range 10 {
				q.Submit(k.Call(gocl.Over(n), b))
			}
			q.Submit(gocl.Copy(s, b))
			q.Submit(k.Call(gocl.Over(n), s))
		}
		last := q.Submit(gocl.Copy(out, b))
		mustDo(t, errors.Join(q.Close(), b.Close()))
		runtime.GC()
		<-last.Done()
		mustDo(t, last.Err())
		was := random(n)
		wantSame(t, out, tabulate(n, func(i int) float32 { return was[i] + 54 }))
	}
}

func TestRandomDependenciesAcrossQueuesAreKept(t *testing.T) {
	d := ownDevice(t) // Oclgrind goes over all of a device's memory after each kernel
	k, source := kernelOn(t, d, common, "increment"), rand.New(rand.NewPCG(2, 3))
	queues := []*gocl.Queue{must(d.NewQueue()), must(d.NewQueue(gocl.OutOfOrder())), must(d.NewQueue(gocl.Profiled()))}
	buffers := tabulate(4, func(int) *gocl.Buffer[float32] { return must(gocl.NewBuffer[float32](d, 1)) })
	last, want := make([]*gocl.Event, len(buffers)), make([]float32, len(buffers))
	for range 2000 {
		q, to, from := queues[source.IntN(len(queues))], source.IntN(len(buffers)), source.IntN(len(buffers))
		if source.IntN(3) > 0 {
			last[to] = q.Submit(k.Call(gocl.Task(), buffers[to]), last[to])
			want[to]++
		} else {
			last[to] = q.Submit(gocl.Copy(buffers[to], buffers[from]), last[to], last[from])
			last[from], want[to] = last[to], want[from]
		}
		if source.IntN(50) == 0 {
			mustDo(t, last[to].Wait(ctx))
		}
	}
	for _, q := range queues {
		mustDo(t, q.Finish(ctx))
	}
	wantSame(t, tabulate(len(buffers), func(i int) float32 { return contents(t, buffers[i])[0] }), want)
}

func TestOutOfOrderMarkersAndBarriers(t *testing.T) {
	q, k := must(device(t).NewQueue(gocl.OutOfOrder())), kernel(t, common, "increment")
	gate, open := gocl.NewUserEvent()
	held, free := []float32{0}, []float32{0}
	first := q.Submit(k.Call(gocl.Task(), held), gate)
	marker := q.Submit(gocl.Marker())
	mustDo(t, q.Submit(k.Call(gocl.Task(), free)).Wait(ctx))
	q.Submit(gocl.Barrier())
	behind := q.Submit(k.Call(gocl.Task(), held))
	mustDo(t, k.Run(ctx, gocl.Task(), []float32{0}))
	wantSame(t, []bool{isDone(first), isDone(marker), isDone(behind)}, []bool{false, false, false})
	wantError(t, errorOf(behind.Timing()), "not done")
	open(nil)
	mustDo(t, behind.Wait(ctx))
	wantSame(t, append(held, free...), []float32{2, 1})
}

func TestAFailureReachesEverythingDownstream(t *testing.T) {
	d, k, cause := device(t), kernel(t, common, "increment"), errors.New("the sensor is off")
	a, b, counter := must(d.NewQueue()), must(d.NewQueue(gocl.OutOfOrder())), []float32{0}
	increment := k.Call(gocl.Task(), counter)
	gate, open := gocl.NewUserEvent()
	first := a.Submit(increment, gate)
	events := []*gocl.Event{first, a.Submit(increment), b.Submit(increment, first)}
	open(cause)
	open(nil)
	events = append(events, a.Submit(increment), b.Submit(gocl.Marker()))
	for _, e := range events {
		wantKind(t, e.Wait(ctx), cause)
	}
	wantKind(t, b.Submit(increment, first).Wait(ctx), cause)
	wantSame(t, counter, []float32{0})

	// Once it has been reported, the queue works again.
	mustDo(t, a.Submit(increment).Wait(ctx))
	a.Submit(k.Call(gocl.Task(), "wrong"))
	a.Submit(increment)
	var arg *gocl.ArgError
	if err := a.Finish(ctx); !errors.As(err, &arg) {
		t.Errorf("got %v, want the ArgError of an earlier command", err)
	}
	mustDo(t, a.Finish(ctx))
	wantSame(t, counter, []float32{1})
}

func TestACancelledCommandNeverRuns(t *testing.T) {
	q, counter := must(device(t).NewQueue()), []float32{0}
	increment := kernel(t, common, "increment").Call(gocl.Task(), counter)
	gate, open := gocl.NewUserEvent()
	never, keep := gocl.NewUserEvent()
	first, cancelled := q.Submit(increment, gate), q.Submit(increment, never)
	cancelled.Cancel()
	wantKind(t, cancelled.Wait(ctx), context.Canceled)
	last := q.Submit(increment)
	mustDo(t, device(t).Do(ctx, kernel(t, common, "increment").Call(gocl.Task(), []float32{0})))
	if isDone(last) || isDone(first) {
		t.Error("a command overtook the one that is held")
	}
	open(nil)
	mustDo(t, last.Wait(ctx))
	keep(nil)
	wantSame(t, counter, []float32{2})
}

func TestAForgottenUserEventFailsWhatWaitsForIt(t *testing.T) {
	gate, _ := gocl.NewUserEvent()
	e := must(device(t).NewQueue()).Submit(gocl.Marker(), gate)
	for !isDone(e) {
		runtime.GC()
	}
	wantError(t, e.Err(), "dropped")
}

func TestEventsHaveTimingsAndHandles(t *testing.T) {
	d, k := device(t), kernel(t, common, "increment")
	b := must(gocl.NewBuffer[float32](d, 70_001))
	for _, opt := range []gocl.QueueOption{nil, gocl.Profiled()} {
		q := must(d.NewQueue(opt))
		e := q.Submit(k.Call(gocl.Over(b.Len()), b))
		mustDo(t, e.Wait(ctx))
		if timing := must(e.Timing()); timing.Start.Before(timing.Queued) || timing.Duration() <= 0 || time.Since(timing.Queued).Abs() > time.Hour {
			t.Errorf("timing %+v", timing)
		}
		if handles := []uintptr{d.Handle(), d.ContextHandle(), k.Handle(), b.Handle(), q.Handle(), e.Handle()}; slices.Contains(handles, 0) != d.IsIsolated() {
			t.Errorf("handles %v", handles)
		}
		mustDo(t, q.Finish(ctx))
	}
}

func TestABlockingCallComesAfterWhatWasSubmittedOnItsBuffer(t *testing.T) {
	d, k := device(t), kernel(t, common, "increment")
	for _, opt := range []gocl.QueueOption{nil, gocl.OutOfOrder()} {
		q, counter := must(d.NewQueue(opt)), must(gocl.NewBuffer[float32](d, 1))
		submit := func(after *gocl.Event) {
			for range 200 {
				after = q.Submit(k.Call(gocl.Task(), counter), after)
			}
		}
		gate, open := gocl.NewUserEvent()
		submit(nil)
		submit(gate)
		wantSame(t, contents(t, counter), []float32{200})
		open(nil)
		mustDo(t, counter.Map(ctx, func(s []float32) error {
			wantSame(t, s, []float32{400})
			return nil
		}))
	}
}

func TestABuffersHandleComesAfterWhatWasSubmittedOnIt(t *testing.T) {
	d, k := device(t), kernel(t, common, "increment")
	q, counter := must(d.NewQueue()), must(gocl.NewBuffer[float32](d, 1))
	events := tabulate(200, func(int) *gocl.Event { return q.Submit(k.Call(gocl.Task(), counter)) })
	if counter.Handle() != 0 && !isDone(events[199]) {
		t.Error("another library could overtake the last command")
	}
}

func TestFinishWaitsForEverythingEvenAfterAFailure(t *testing.T) {
	q, k, counter := must(device(t).NewQueue()), kernel(t, common, "increment"), []float32{0}
	for range 100 {
		q.Submit(k.Call(gocl.Task(), counter))
	}
	q.Submit(k.Call(gocl.Over(-1), counter))
	wantKind(t, q.Finish(ctx), gocl.ErrInvalid)
	wantSame(t, counter, []float32{100})
}

func TestEveryCommandOnTheDeviceHasAHandle(t *testing.T) {
	d, k := device(t), kernel(t, common, "increment")
	for _, opt := range []gocl.QueueOption{nil, gocl.OutOfOrder()} {
		q, counter := must(d.NewQueue(opt)), must(gocl.NewBuffer[float32](d, 1))
		for range 50 {
			e := q.Submit(k.Call(gocl.Task(), counter))
			early := e.Handle()
			mustDo(t, e.Wait(ctx))
			if (e.Handle() == 0) != d.IsIsolated() || early != 0 && early != e.Handle() {
				t.Fatalf("the handle was %#x, and is %#x", early, e.Handle())
			}
		}
		wantSame(t, contents(t, counter), []float32{50})
	}
}

func TestSlicesAreLetGoOfWithoutAWait(t *testing.T) {
	q, b := must(device(t).NewQueue()), must(gocl.NewBuffer[float32](device(t), 100))
	collected := make(chan struct{})
	s := random(100)
	runtime.AddCleanup(&s[0], func(c chan struct{}) { close(c) }, collected)
	q.Submit(gocl.Copy(b, s))
	for began := time.Now(); time.Since(began) < time.Minute; runtime.GC() {
		select {
		case <-collected:
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
	t.Error("the slice is still pinned")
}
