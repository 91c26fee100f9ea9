// Package selftest runs gocl's plain paths and then its fast ones on a device, and compares the bytes of both with
// those that Go computes. A failure on the fast paths alone is a shortcut that the driver does not allow.
package selftest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/child"
)

// Status is how a check ended.
type Status string

// A check is not run if the device cannot even run a kernel.
const (
	Passed      Status = "ok"
	Failed      Status = "failed"
	Unsupported Status = "unsupported"
	NotRun      Status = "not run"
)

// An Outcome is the end of a check on one kind of path.
type Outcome struct {
	Status Status
	Detail string `json:",omitempty"` // what went wrong, or which way the data went
}

// A Result is the end of a check on both.
type Result struct {
	Check       string
	Plain, Fast Outcome
}

// Failed reports whether either failed.
func (r Result) Failed() bool { return r.Plain.Status == Failed || r.Fast.Status == Failed }

// Run makes every check on the device. One that takes longer than limit has hung.
func Run(ctx context.Context, device gocl.DeviceInfo, limit time.Duration) ([]Result, error) {
	var names []string
	for _, c := range checks {
		names = append(names, c.name)
	}
	return run(ctx, device, limit, names)
}

func run(ctx context.Context, device gocl.DeviceInfo, limit time.Duration, names []string) ([]Result, error) {
	// The user's cache must neither answer for the compiler nor fill with these programs.
	cache, err := os.MkdirTemp("", "gocl-doctor")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(cache)
	with := func(env ...string) child.Options {
		env = append(env, "GOCL_CACHE="+cache, fmt.Sprintf("GOCL_DEVICE=%d:%d", device.Platform, device.Index))
		return child.Options{Limit: limit, Env: env}
	}
	plain := runSide(ctx, with("GOCL_TEST_PLAIN=1", "GOCL_INLINE_IMAGES=0"), names)
	fast := runSide(ctx, with("GOCL_TEST_PLAIN=0"), names)
	var results []Result
	for i, name := range names {
		results = append(results, Result{name, plain[i], fast[i]})
	}
	return results, ctx.Err()
}

// runSide starts a new process after each failure, so that one fault is not blamed on the checks after it.
func runSide(ctx context.Context, options child.Options, names []string) (outcomes []Outcome) {
	for len(outcomes) < len(names) {
		failed := false
		err := checkJob.Run(ctx, options, names[len(outcomes):], func(o Outcome) {
			outcomes, failed = append(outcomes, o), o.Status == Failed
		})
		switch {
		case failed:
		case len(outcomes) < len(names):
			outcomes = append(outcomes, Outcome{Failed, cmp.Or(err, child.ErrNoAnswer).Error()})
		case err != nil:
			outcomes[len(outcomes)-1] = Outcome{Failed, "after the last check, " + err.Error()}
		}
		if names[0] == firstKernel && outcomes[0].Status == Failed {
			return append(outcomes[:1], slices.Repeat([]Outcome{{Status: NotRun}}, len(names)-1)...)
		}
	}
	return outcomes
}

var checkJob = child.NewJob("checks", func(names []string, answer func(Outcome)) {
	t := &trial{}
	for _, name := range names {
		outcome := t.attempt(checks[slices.IndexFunc(checks, func(c check) bool { return c.name == name })])
		if answer(outcome); outcome.Status == Failed {
			return
		}
	}
})
