package selftest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gocl/gocl/gocl"
)

// A trial is what the checks of one process share. What they leave open ends with the process.
type trial struct {
	ctx         context.Context
	cancellable context.Context // a call with this takes other paths
	dev         *gocl.Device
	note        string // for the outcome of the check that is running
}

// A stop unwinds a check.
type stop struct{ error }

func (t *trial) attempt(c check) (outcome Outcome) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stop:
			outcome = Outcome{Failed, strings.TrimPrefix(cause.Error(), "gocl: ")}
			if lack, ok := errors.AsType[lacking](cause.error); ok {
				outcome = Outcome{Unsupported, "the device has no " + string(lack)}
			}
		default:
			panic(cause)
		}
	}()
	if t.dev == nil {
		t.dev = need(gocl.Open())
	}
	cancellable, cancel := context.WithCancel(context.Background())
	defer cancel()
	t.ctx, t.cancellable, t.note = context.Background(), cancellable, ""
	c.run(t)
	return Outcome{Passed, t.note}
}

// lacking names a feature. Only the device's own description excuses a check: any error from the driver is a failure.
type lacking string

func (l lacking) Error() string { return string(l) }

func require(present bool, feature string) {
	if !present {
		must(lacking(feature))
	}
}

func must(err error) {
	if err != nil {
		panic(stop{err})
	}
}

func need[T any](value T, err error) T {
	must(err)
	return value
}

func failf(format string, args ...any) { must(fmt.Errorf(format, args...)) }

func same[T comparable](what string, got, want []T) {
	if len(got) != len(want) {
		failf("%s: %d elements, want %d", what, len(got), len(want))
	}
	if slices.Equal(got, want) {
		return
	}
	first, count := 0, 0
	for i := range slices.Backward(want) {
		if got[i] != want[i] {
			first, count = i, count+1
		}
	}
	failf("%s: %d of %d elements are wrong; element %d is %#v, want %#v", what, count, len(want), first, got[first], want[first])
}

func (t *trial) contexts() []context.Context { return []context.Context{t.ctx, t.cancellable} }

func (t *trial) kernel(name string) *gocl.Kernel {
	return need(t.dev.BuildKernel(t.ctx, bufferSource, name))
}

func (t *trial) bufferOf(s []uint32) *gocl.Buffer[uint32] { return need(gocl.BufferOf(t.dev, s)) }

func read[T any](t *trial, buffer *gocl.Buffer[T]) []T {
	s := make([]T, buffer.Len())
	must(buffer.Read(t.ctx, s))
	return s
}

// The seed is fixed so that a failure can be repeated.
var generator = rand.NewPCG(1, 2)

// random never repeats itself, so stale memory is never right by chance.
func random(n int) []uint32 {
	return tabulate(n, func(int) uint32 { return uint32(generator.Uint64()) })
}

func tabulate[T any](n int, element func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = element(i)
	}
	return s
}

// combined and advanced are the kernels combine and advance.
func combined(a, b []uint32) []uint32 {
	return tabulate(len(a), func(i int) uint32 { return a[i]*3 + b[i] })
}

func advanced(n []uint32, by uint32) []uint32 {
	return tabulate(len(n), func(i int) uint32 { return n[i]*3 + by })
}
