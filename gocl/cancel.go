package gocl

import (
	"context"
	"errors"

	"github.com/gocl/gocl/cshim"
)

// Every call that takes a context is cancelled in one way. The engine hands back what it has not finished as a
// job, which is cancelled when the context ends. What the job has borrowed is kept until it is done.

func isCancellable(ctx context.Context) bool { return ctx.Done() != nil }

// waitInEngine lends this thread to the job, so the caller must hold a slot.
func waitInEngine(ctx context.Context, job cshim.Event) error {
	cancelled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		job.Cancel()
		close(cancelled)
	})
	_, err := job.Wait(-1)
	if !stop() {
		<-cancelled
	}
	return err
}

// waitInGo leaves the job to the engine's threads, so any number of goroutines may wait.
func waitInGo(ctx context.Context, job cshim.Event) error {
	done := make(chan struct{})
	whenDone(job, func() { close(done) })
	select {
	case <-done:
	case <-ctx.Done():
		job.Cancel()
	}
	_, err := job.Wait(-1)
	return err
}

// releaseJob calls f once the job is done: at once, unless it was cancelled while the driver had it.
func releaseJob(job cshim.Event, f func()) {
	release := func() {
		job.Release()
		f()
	}
	if job.IsDone() {
		release()
	} else {
		whenDone(job, func() { go release() })
	}
}

// translateCall is translate for a call that was given ctx.
func translateCall(ctx context.Context, err error) error {
	if err = translate(err); errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// errorOfCall gives the error of a call, after waiting for its job if it has one.
func errorOfCall[R any](ctx context.Context, call cshim.Pending[R], wait func(context.Context, cshim.Event) error) error {
	if call.Job == (cshim.Event{}) {
		return translateCall(ctx, call.Err)
	}
	return translateCall(ctx, wait(ctx, call.Job))
}

// await gives a call's output. Once the engine has let go of the call, it calls over with any output that
// the caller has not been given.
func await[R any](ctx context.Context, call cshim.Pending[R], wait func(context.Context, cshim.Event) error, over func(unused R)) (result R, err error) {
	var zero R
	if err = errorOfCall(ctx, call, wait); err != nil {
		releaseJob(call.Job, func() { over(call.Collect()) })
		return zero, err
	}
	call.Job.Release()
	defer over(zero)
	return call.Collect(), nil
}
