package gocl

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocl/gocl/cshim"
)

// Event is the outcome of a submitted command. It needs no closing.
type Event struct {
	raw      cshim.Event // released once the Event is unreachable; zero in one that acts as closed
	pins     atomic.Pointer[runtime.Pinner]
	watching sync.Once
	done     chan struct{}
	first    *Event // if the command has several steps, the first; raw is the last
}

// NewUserEvent makes an event that commands can wait for, and the function that completes it. An error
// given to that reaches everything downstream. Only its first call counts.
func NewUserEvent() (event *Event, complete func(error)) {
	event = newUserEvent(cshim.Queue{})
	return event, event.complete
}

func newUserEvent(queue cshim.Queue) *Event {
	raw, err := queue.NewEvent()
	if err != nil { // there is no memory, and it acts as closed
		return new(Event)
	}
	return ownEvent(raw)
}

func ownEvent(raw cshim.Event) *Event {
	event := &Event{raw: raw}
	runtime.AddCleanup(event, cshim.Event.Release, raw)
	return event
}

// failedEvent gives an event that has failed, and passes the failure on to the queue, if there is one.
func failedEvent(queue cshim.Queue, err error) *Event {
	event := newUserEvent(queue)
	event.complete(err)
	return event
}

func (e *Event) complete(err error) {
	_ = e.use(func(raw cshim.Event) {
		if err == nil {
			raw.Succeed()
		} else {
			raw.Fail(err.Error(), tokens.add(err))
		}
	})
}

// use calls f, unless the event acts as closed.
func (e *Event) use(f func(cshim.Event)) error {
	if e == nil || e.raw == (cshim.Event{}) {
		return closedError("event")
	}
	f(e.raw)
	runtime.KeepAlive(e)
	return nil
}

func (e *Event) wait(timeout time.Duration) (done bool, err error) {
	var cause uint64
	if closed := e.use(func(raw cshim.Event) {
		if done, err = raw.Wait(timeout); err != nil {
			cause = raw.Cause()
		}
	}); closed != nil {
		return true, closed
	}
	if done {
		e.unpin()
	}
	if cause != 0 {
		defer runtime.KeepAlive(e) // which keeps the token in use
		if own, ok := tokens.peek(cause).(error); ok {
			return true, own
		}
	}
	return done, translate(err)
}

// waiting bounds the threads that wait for events inside the engine, which is the quickest way to learn
// of a short command's end. Others wait on a channel.
var waiting = newSlots(8)

// Wait waits for the event and returns its failure. If ctx ends first, Wait returns that error, but the
// command goes on and its slices stay borrowed: see [Event.Cancel].
func (e *Event) Wait(ctx context.Context) error {
	ctx = orBackground(ctx)
	entered := ctx.Err() == nil && waiting.tryEnter()
	var patience time.Duration
	if entered && isCancellable(ctx) {
		patience = 5 * time.Millisecond
	} else if entered {
		patience = -1
	}
	done, err := e.wait(patience)
	if entered {
		waiting.leave()
	}
	if done {
		return err
	}
	select {
	case <-e.Done():
		return e.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Done gives a channel that is closed when the event is done, for select.
func (e *Event) Done() <-chan struct{} {
	e = orClosed(e)
	e.watching.Do(func() {
		e.done = make(chan struct{})
		done := true
		_ = e.use(func(raw cshim.Event) {
			if done = raw.IsDone(); !done {
				whenDone(raw, func() { close(e.done) })
			}
		})
		if done {
			close(e.done)
		}
	})
	return e.done
}

// Err returns the event's failure, or nil if it has succeeded or is not done.
func (e *Event) Err() error {
	_, err := e.wait(0)
	return err
}

// Cancel fails the event with [context.Canceled], unless its command has been handed to the driver.
func (e *Event) Cancel() { _ = cmp.Or(orClosed(e).first, e).use(cshim.Event.Cancel) }

// Timing is when a command was submitted, began and ended.
type Timing struct{ Queued, Start, End time.Time }

// Duration gives the time from Start to End.
func (t Timing) Duration() time.Duration { return t.End.Sub(t.Start) }

// Timing gives the times of an event that has succeeded. On a [Profiled] queue Start and End are the
// device's own for a kernel. Otherwise they are when the host handed it over and saw it done.
func (e *Event) Timing() (Timing, error) {
	var t cshim.Timing
	var err error
	if closed := e.use(func(raw cshim.Event) { t, err = raw.Timing() }); closed != nil {
		return Timing{}, closed
	}
	if e.first != nil && err == nil {
		first, err := e.first.Timing()
		return Timing{first.Queued, first.Start, t.End}, err
	}
	return Timing(t), translate(err)
}

// Handle gives the cl_event of the command's end. It is 0 until the command has reached the driver, and
// for one that the host does alone.
func (e *Event) Handle() (handle uintptr) {
	_ = e.use(func(raw cshim.Event) { handle = raw.Raw() })
	return handle
}
