package cshim

// #include "gocl_binding.h"
import "C"

// Pending is a call that may have returned before it was done.
type Pending[R any] struct {
	Job Event // zero if it is done
	Err error // if it is done
	// Collect frees what the call has borrowed, and gives its output. It is called once, when the job is done.
	Collect func() R
}

// begin makes a call whose output, and whatever else is in the arena, must outlast it.
func begin[R any](a *arena, cancellable bool, call func(out *R, pending *C.gocl_pending) *C.gocl_error) Pending[R] {
	out, pending := &allocate[R](a, 1)[0], &C.gocl_pending{is_cancelable: flag(cancellable)}
	err := take(call(out, pending))
	return Pending[R]{jobEvent(pending.job), err, func() R {
		defer a.reset()
		return *out
	}}
}
