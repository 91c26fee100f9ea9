package gocl

import (
	"context"
	"runtime"
	"sync/atomic"
)

// slots bounds the calls that are inside the engine at once, since each holds a thread while it blocks.
// It takes no lock while one is free, and serves waiters in order.
type slots struct {
	free   atomic.Int64  // below zero, the waiters who have yet to be handed one
	handed chan struct{} // from a caller that leaves to one that waits
}

func newSlots(n int) *slots {
	s := &slots{handed: make(chan struct{}, n)}
	s.free.Store(int64(n))
	return s
}

func (s *slots) tryEnter() bool {
	for free := s.free.Load(); free > 0; free = s.free.Load() {
		if s.free.CompareAndSwap(free, free-1) {
			return true
		}
	}
	return false
}

func (s *slots) take() {
	if s.free.Add(-1) < 0 {
		<-s.handed
	}
}

// enter is take, unless ctx ends first.
func (s *slots) enter(ctx context.Context) error {
	if s.free.Add(-1) < 0 {
		select {
		case <-s.handed:
		case <-ctx.Done():
			s.withdraw()
			return ctx.Err()
		}
	}
	err := ctx.Err()
	if err != nil {
		s.leave()
	}
	return err
}

// withdraw ends a wait. If every waiter has a slot on its way, this one's is passed on.
func (s *slots) withdraw() {
	for {
		if free := s.free.Load(); free < 0 && s.free.CompareAndSwap(free, free+1) {
			return
		}
		select {
		case <-s.handed:
			s.leave()
			return
		default:
			runtime.Gosched()
		}
	}
}

func (s *slots) leave() {
	if s.free.Add(1) <= 0 {
		s.handed <- struct{}{}
	}
}

// within runs f in a slot.
func within[R any](s *slots, f func() (R, error)) (R, error) {
	s.take()
	defer s.leave()
	return f()
}
