package gocl

import (
	"context"
	"runtime"
	"sync/atomic"
)

type releaser interface{ Release() }

// handle owns an object of the engine, and releases it when it has been closed and no call is using it.
// A nil handle is a closed one.
type handle[T releaser] struct {
	state   atomic.Int64 // the number of users, the owner included, and closedBit
	raw     T
	cleanup runtime.Cleanup
	keeps   any // what must not be collected while it is reachable
}

const closedBit = 1 << 62

func newHandle[T releaser](raw T) *handle[T] {
	h := &handle[T]{raw: raw}
	h.state.Store(1)
	h.cleanup = runtime.AddCleanup(h, releaseForgotten[T], raw)
	return h
}

// forgotten counts the releases that the garbage collector has begun and ended.
var forgotten struct{ begun, ended atomic.Int64 }

func releaseForgotten[T releaser](raw T) {
	forgotten.begun.Add(1)
	raw.Release()
	forgotten.ended.Add(1)
}

// acquire reports whether h.raw may be used, until release.
func (h *handle[T]) acquire() bool {
	for h != nil {
		state := h.state.Load()
		if state&closedBit != 0 {
			break
		}
		if h.state.CompareAndSwap(state, state+1) {
			return true
		}
	}
	return false
}

func (h *handle[T]) release() {
	if h.state.Add(-1) == closedBit {
		h.cleanup.Stop()
		h.raw.Release()
	}
}

func (h *handle[T]) close() {
	if h != nil && h.state.Or(closedBit)&closedBit == 0 {
		h.release()
	}
}

// ask calls f on the object, which the error calls `what` if it is closed.
func ask[T releaser, R any](h *handle[T], what string, f func(T) (R, error)) (R, error) {
	if !h.acquire() {
		var zero R
		return zero, closedError(what)
	}
	defer h.release()
	result, err := f(h.raw)
	return result, translate(err)
}

// peek calls f on the object, or gives the zero value if it is closed.
func peek[T releaser, R any](h *handle[T], f func(T) R) (result R) {
	if h.acquire() {
		defer h.release()
		result = f(h.raw)
	}
	return result
}

func orBackground(ctx context.Context) context.Context {
	if ctx == nil {
		return context.Background()
	}
	return ctx
}

func (h *handle[T]) isOpen() bool { return h != nil && h.state.Load()&closedBit == 0 }
