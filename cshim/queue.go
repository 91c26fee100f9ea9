package cshim

/*
#cgo noescape gocl_event_wait
#cgo nocallback gocl_event_wait
#cgo nocallback submit_command
#include "gocl_binding.h"

// All are C memory. As numbers they skip cgo's check for Go pointers.
static gocl_error* submit_command(uintptr_t queue, uintptr_t command, uintptr_t events, uint32_t after_count) {
  gocl_event** event = (gocl_event**)events;
  return gocl_queue_submit((gocl_queue*)queue, (const gocl_command*)command, event + 1, after_count, event);
}
*/
import "C"

import (
	"time"
	"unsafe"
)

// Queue is a gocl_queue.
type Queue struct{ c *C.gocl_queue }

// Event is a gocl_event.
type Event struct{ c *C.gocl_event }

func jobEvent(job *C.gocl_job) Event { return Event{(*C.gocl_event)(unsafe.Pointer(job))} }

// The flags of a Queue.
const (
	OutOfOrder = C.GOCL_OUT_OF_ORDER
	Profiled   = C.GOCL_PROFILED
)

// NewQueue is gocl_queue_create.
func (d Device) NewQueue(flags int) (q Queue, err error) {
	err = take(C.gocl_queue_create(d.c, C.uint32_t(flags), &q.c))
	return q, err
}

// Submit is gocl_queue_submit on the batch's first command.
func (q Queue) Submit(b *Batch, after []Event) (Event, error) {
	events := allocate[Event](&b.arena, len(after)+1)
	copy(events[1:], after)
	err := take(C.submit_command(address(unsafe.Pointer(q.c)), address(unsafe.Pointer(&b.commands[0])),
		address(unsafe.Pointer(&events[0])), C.uint32_t(len(after))))
	return events[0], err
}

// NewEvent is gocl_event_create. The zero Queue is none.
func (q Queue) NewEvent() (e Event, err error) {
	err = take(C.gocl_event_create(q.c, &e.c))
	return e, err
}

// SubmitHostStep is gocl_queue_submit_host_step.
func (q Queue) SubmitHostStep(after Event) (step, event Event, err error) {
	err = take(C.gocl_queue_submit_host_step(q.c, after.c, &step.c, &event.c))
	return step, event, err
}

// Raw is gocl_queue_raw.
func (q Queue) Raw() uintptr { return uintptr(C.gocl_queue_raw(q.c)) }

// Release is gocl_queue_release.
func (q Queue) Release() { C.gocl_queue_release(q.c) }

// Wait is gocl_event_wait.
func (e Event) Wait(timeout time.Duration) (bool, error) {
	var done C.uint32_t
	err := take(C.gocl_event_wait(e.c, C.int64_t(timeout), &done))
	return done != 0 || err != nil, err
}

// IsDone is gocl_event_is_done.
func (e Event) IsDone() bool { return C.gocl_event_is_done(e.c) != 0 }

// HasFailed is gocl_event_has_failed.
func (e Event) HasFailed() bool { return C.gocl_event_has_failed(e.c) != 0 }

// Succeed is gocl_event_complete with no failure.
func (e Event) Succeed() { C.gocl_event_complete(e.c, nil, 0) }

// Fail is gocl_event_complete with a failure.
func (e Event) Fail(message string, cause uint64) {
	var a arena
	defer a.reset()
	C.gocl_event_complete(e.c, a.text(message), C.uint64_t(cause))
}

// Cause is gocl_event_cause.
func (e Event) Cause() uint64 { return uint64(C.gocl_event_cause(e.c)) }

// Cancel is gocl_event_cancel.
func (e Event) Cancel() { C.gocl_event_cancel(e.c) }

// Timing is a gocl_timing.
type Timing struct{ Queued, Start, End time.Time }

// Timing is gocl_event_timing.
func (e Event) Timing() (Timing, error) {
	var c C.gocl_timing
	if err := take(C.gocl_event_timing(e.c, &c)); err != nil {
		return Timing{}, err
	}
	return Timing{timeOf(c.queued), timeOf(c.start), timeOf(c.end)}, nil
}

// Watch is gocl_event_watch.
func (e Event) Watch(token uint64) error { return take(C.gocl_event_watch(e.c, C.uint64_t(token))) }

// Raw is gocl_event_raw.
func (e Event) Raw() uintptr { return uintptr(C.gocl_event_raw(e.c)) }

// Release is gocl_event_release.
func (e Event) Release() { C.gocl_event_release(e.c) }

// NextToken is gocl_next_token.
func NextToken() uint64 { return uint64(C.gocl_next_token()) }
