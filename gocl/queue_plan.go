package gocl

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"weak"

	"github.com/gocl/gocl/cshim"
	"github.com/gocl/gocl/gocl/internal/private"
)

// queuePlans lets the commands of an in-order queue share scratch memory, so that it does not grow with their number.
type queuePlans struct {
	isInOrder bool
	mutex     sync.Mutex                     // keeps the steps of two commands apart
	sequence  weak.Pointer[private.Sequence] // so that a garbage collection frees the memory
}

func (p *queuePlans) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.sequence.Value().Release(false)
}

func (q *Queue) submitPlanned(plan planner, after []*Event) (*Event, error) {
	q.plans.mutex.Lock()
	defer q.plans.mutex.Unlock()
	sequence := q.plans.sequence.Value()
	if sequence == nil {
		sequence = new(private.Sequence)
		q.plans.sequence = weak.Make(sequence)
	}
	if q.plans.isInOrder {
		defer sequence.Trim()
	} else {
		defer sequence.Release(false)
	}
	steps, err := plan(context.Background(), q.device, sequence)
	if errors.Is(err, ErrOutOfMemory) {
		sequence.Release(false)
		steps, err = plan(context.Background(), q.device, sequence)
	}
	if err != nil {
		return nil, err
	}
	return q.submitSteps(steps, after)
}

// submitSteps chains the steps, and gives one event for them all.
func (q *Queue) submitSteps(steps []Command, after []*Event) (*Event, error) {
	first, err := q.submit(&steps[0], after)
	last := first
	for i := 1; i < len(steps) && err == nil; i++ {
		earlier, refusal := last, error(nil)
		if steps[i].onHost != nil {
			last, err = q.submitHostStep(earlier, steps[i].onHost)
		} else if last, refusal = q.submit(&steps[i], []*Event{earlier}); refusal != nil {
			// The failure waits for the earlier steps, which may have borrowed slices.
			last, err = q.submitHostStep(earlier, func() error { return refusal })
			break
		}
	}
	if err == nil && last != first {
		last.first = first
	}
	return last, err
}

// submitHostStep has f run on a goroutine of its own once earlier has succeeded.
func (q *Queue) submitHostStep(earlier *Event, f func() error) (event *Event, err error) {
	_ = earlier.use(func(raw cshim.Event) {
		rawStep, rawEvent, failure := q.handle.raw.SubmitHostStep(raw)
		if err = translate(failure); err != nil {
			return
		}
		step := ownEvent(rawStep)
		event = ownEvent(rawEvent)
		whenDone(raw, func() {
			go func() {
				// The earlier failure may not have reached event yet.
				if earlier.hasFailed() || event.hasFailed() {
					step.complete(nil)
				} else {
					step.complete(withoutPanic(f))
				}
			}()
		})
	})
	return event, err
}

func (e *Event) hasFailed() (failed bool) {
	_ = e.use(func(raw cshim.Event) { failed = raw.HasFailed() })
	return failed
}

// withoutPanic is for the caller's own code, such as an image's At, on a goroutine where the caller cannot recover.
func withoutPanic(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("gocl: a queued command panicked: %v", value)
		}
	}()
	return f()
}
