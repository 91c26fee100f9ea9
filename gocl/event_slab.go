package gocl

import (
	"runtime"
	"sync"

	"github.com/gocl/gocl/cshim"
)

const slabLength = 32

// eventSlab makes a queue's events in batches, since a cleanup for each would cost more than submitting
// its command. A batch is released when none of its events is reachable.
type eventSlab struct {
	mutex  sync.Mutex
	events []Event       // not yet used
	raws   []cshim.Event // the cleanup's own list of the same
}

func (s *eventSlab) wrap(raw cshim.Event) *Event {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.events) == 0 {
		s.events, s.raws = make([]Event, slabLength), make([]cshim.Event, slabLength)
		runtime.AddCleanup(&s.events[0], releaseEvents, s.raws)
	}
	event := &s.events[0]
	event.raw, s.raws[0] = raw, raw
	s.events, s.raws = s.events[1:], s.raws[1:]
	return event
}

func (s *eventSlab) drop() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.events, s.raws = nil, nil
}

func releaseEvents(raws []cshim.Event) {
	for _, raw := range raws {
		raw.Release()
	}
}
