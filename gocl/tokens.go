package gocl

import (
	"sync"

	"github.com/gocl/gocl/cshim"
)

// tokenTable lets the engine refer to Go values by number: a function to call when an event is done, or
// the error behind a failure. The engine returns each token once, when it has no more use for it.
type tokenTable struct {
	mutex  sync.Mutex
	values map[uint64]any
	last   uint64
}

var tokens tokenTable

// whenDone has the goroutine that reads tokens call f once the event is done.
func whenDone(event cshim.Event, f func()) {
	if token := tokens.add(f); event.Watch(token) != nil { // there is no memory
		_, _ = event.Wait(-1)
		tokens.redeem(token)
	}
}

func (t *tokenTable) add(value any) uint64 {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.values == nil {
		t.values = map[uint64]any{}
		go func() {
			for {
				t.redeem(cshim.NextToken())
			}
		}()
	}
	t.last++
	t.values[t.last] = value
	return t.last
}

func (t *tokenTable) peek(token uint64) any {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.values[token]
}

func (t *tokenTable) redeem(token uint64) {
	t.mutex.Lock()
	value := t.values[token]
	delete(t.values, token)
	t.mutex.Unlock()
	if f, ok := value.(func()); ok {
		f()
	}
}
