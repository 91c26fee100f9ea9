package gocl

import (
	"context"
	"errors"
	"runtime"

	"github.com/gocl/gocl/cshim"
)

// Queue runs commands in the background, by default in the order of their submission.
//
// A failure reaches everything downstream: the commands that wait for its event, and in an in-order queue
// those submitted after it, until [Event.Wait], [Event.Err] or [Queue.Finish] has reported it.
type Queue struct {
	handle *handle[cshim.Queue]
	device *Device
	events eventSlab
	plans  queuePlans
}

// QueueOption changes how a queue behaves.
type QueueOption func(*queueOptions)

type queueOptions struct{ flags int }

// OutOfOrder lets commands run as soon as the events that they wait for are done, several at once.
func OutOfOrder() QueueOption { return func(o *queueOptions) { o.flags |= cshim.OutOfOrder } }

// Profiled has the device itself time each command for [Event.Timing], which can add microseconds to each.
func Profiled() QueueOption { return func(o *queueOptions) { o.flags |= cshim.Profiled } }

// NewQueue makes a queue.
func (d *Device) NewQueue(opts ...QueueOption) (*Queue, error) {
	return create(d, func(raw cshim.Device) (*Queue, error) {
		flags := applyOptions(opts).flags
		queue, err := raw.NewQueue(flags)
		if err != nil {
			return nil, err
		}
		return &Queue{handle: newHandle(queue), device: d, plans: queuePlans{isInOrder: flags&cshim.OutOfOrder == 0}}, nil
	})
}

// submitting bounds the threads in Submit. It is not the devices' slots, which long calls may fill.
var submitting = newSlots(8)

// Submit has the command run after the given events, which may be of any queue or device; nil ones are
// skipped. The command's slices are borrowed until its event is done. If the command is not valid, the
// event fails at once.
func (q *Queue) Submit(command Command, after ...*Event) *Event {
	h := orClosed(q).handle
	if !h.acquire() {
		return failedEvent(cshim.Queue{}, closedError("queue"))
	}
	defer h.release()
	var event *Event
	var err error
	if command.plan != nil {
		event, err = q.submitPlanned(command.plan, after)
	} else {
		event, err = q.submit(&command, after)
	}
	if err != nil {
		return failedEvent(h.raw, err)
	}
	return event
}

// submit is for a plain command. The caller holds the queue's handle.
func (q *Queue) submit(command *Command, after []*Event) (*Event, error) {
	c := newCall(1)
	defer c.free()
	var room [4]cshim.Event
	earlier := room[:0]
	for _, event := range after {
		if event == nil {
			continue
		}
		if err := event.use(func(raw cshim.Event) { earlier = append(earlier, raw) }); err != nil {
			return nil, err
		}
	}
	if err := c.add(command); err != nil {
		return nil, err
	}
	submitting.take()
	defer submitting.leave()
	raw, err := q.handle.raw.Submit(c.batch, earlier)
	runtime.KeepAlive(after)
	if err != nil {
		return nil, translate(err)
	}
	event := q.events.wrap(raw)
	if pins := c.batch.TakePins(); pins != nil {
		event.pinUntilDone(pins)
	}
	return event, nil
}

// Finish waits for all that has been submitted, and for commands that others have put on the queue's
// [Queue.Handle]. It returns the failures among them that have not been reported yet.
func (q *Queue) Finish(ctx context.Context) error {
	ctx = orBackground(ctx)
	first := q.Submit(Marker()).Wait(ctx)
	// A failure ends a marker early, while other commands may still be running.
	for err := first; err != nil && !errors.Is(err, ErrDeviceLost) && ctx.Err() == nil && orClosed(q).handle.isOpen(); {
		if err = q.Submit(Marker()).Wait(ctx); err != nil {
			first = errors.Join(first, err)
		}
	}
	return first
}

// Handle gives the in-order cl_command_queue, for libraries such as CLBlast. A submitted command reaches it only when
// gocl starts that command, which [Buffer.Handle] and [Queue.Finish] wait for. What is submitted afterwards to an
// in-order queue runs after the other library's commands.
func (q *Queue) Handle() uintptr { return peek(orClosed(q).handle, cshim.Queue.Raw) }

// Close lets go of the queue. Commands that were submitted go on.
func (q *Queue) Close() error {
	orClosed(q).handle.close()
	orClosed(q).events.drop()
	orClosed(q).plans.close()
	return nil
}
