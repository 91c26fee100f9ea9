package gocl

import (
	"runtime"
	"sync"
	"time"

	"github.com/gocl/gocl/cshim"
)

// borrowers are events that have lately pinned slices. Waiting for one unpins them, and most are waited
// for at once, so only those left after a moment are watched, which costs far more.
var borrowers struct {
	sync.Mutex
	events []*Event
}

// pinUntilDone makes the pins the event's to undo.
func (e *Event) pinUntilDone(pins *runtime.Pinner) {
	e.pins.Store(pins)
	borrowers.Lock()
	defer borrowers.Unlock()
	if last := len(borrowers.events) - 1; last < 0 {
		time.AfterFunc(5*time.Millisecond, watchBorrowers)
	} else if borrowers.events[last].pins.Load() == nil {
		borrowers.events = borrowers.events[:last]
	}
	borrowers.events = append(borrowers.events, e)
}

func watchBorrowers() {
	borrowers.Lock()
	events := borrowers.events
	borrowers.events = nil
	borrowers.Unlock()
	for _, e := range events {
		if e.pins.Load() != nil {
			_ = e.use(func(raw cshim.Event) { whenDone(raw, e.unpin) })
		}
	}
}

func (e *Event) unpin() {
	if pins := e.pins.Swap(nil); pins != nil {
		pins.Unpin()
	}
}
