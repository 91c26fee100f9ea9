// Package private is what package algo needs from package gocl beyond its API.
package private

import (
	"context"
	"io"
)

// TrustConst is a build flag by which a source's author vouches that no kernel writes through a const
// parameter, or needs more alignment than an element's. Slices are then used where they lie, though gocl could prove nothing about the source.
const TrustConst = "-gocl-trust-const"

// Span is where a buffer starts.
type Span struct {
	Storage uint64 // the same for a buffer and its slices, and never 0
	Offset  int    // in bytes
}

// Quirks are the ways in which a driver differs that kernels must allow for.
type Quirks struct {
	RunsPTX                   bool // inline PTX works, and a group may wait for one that started before it
	WidensTrueTo255           bool // in a vector of bools
	LimitsLoopsAndLocalMemory bool // it cuts long loops short, and counts a kernel's local arrays twice
}

// A Sequence is commands that run one after the other, and so can share their scratch memory.
type Sequence struct {
	// Scratch is nil until a planner sets it.
	Scratch interface {
		// Trim closes what is beyond a bound. The steps planned so far must have been submitted.
		Trim()
		// Release lets go of it all. Others may reuse it only if isIdle: no step can still be running.
		Release(isIdle bool)
	}
}

// Trim calls that of the Scratch, if there is one.
func (s *Sequence) Trim() {
	if s.Scratch != nil {
		s.Scratch.Trim()
	}
}

// Release calls that of the Scratch, if there is one.
func (s *Sequence) Release(isIdle bool) {
	if s != nil && s.Scratch != nil {
		s.Scratch.Release(isIdle)
	}
}

// Package gocl sets these.
var (
	// PlannedCommand gives a gocl.Command that calls plan each time that it is used, with the *gocl.Device that is to
	// run it. plan gives a []gocl.Command, of which the first is for the device.
	PlannedCommand func(plan func(ctx context.Context, device any, sequence *Sequence) (any, error)) any
	// HostStep gives a gocl.Command, for Do or a plan, that calls f after the commands before it have succeeded. Those
	// behind it run only if f succeeds.
	HostStep func(f func() error) any
	// SpanOf takes any *gocl.Buffer.
	SpanOf func(buffer any) Span
	// NewScratch gives a *gocl.Buffer of the same type as like, which may be nil. It holds whatever the memory's last
	// user left, so nothing may be read from it that was not written.
	NewScratch func(device, like any, n int) (any, error)
	// StateOf gives what create made for the *gocl.Device, and closes that with the device. It is nil if the
	// device was closed first.
	StateOf func(device any, create func() io.Closer) io.Closer
	// IsCached reports whether the device's cache still holds the program of a *gocl.Kernel.
	IsCached func(kernel any) bool
	// IsLost reports whether the contents of a *gocl.Buffer died with its device's worker.
	IsLost func(buffer any) bool
	// QuirksOf takes a *gocl.Device.
	QuirksOf func(device any) Quirks
)
