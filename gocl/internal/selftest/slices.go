package selftest

import (
	"context"
	"fmt"
	"slices"

	"github.com/gocl/gocl/gocl"
)

// combine runs twice, with a change between that a driver's own copy of the slices would miss.
func (t *trial) combine(ctx context.Context, what string, a, b, out []uint32) {
	for range 2 {
		copy(a, random(len(a)))
		want := combined(a, b)
		must(t.kernel("combine").Run(ctx, gocl.Over(len(out)), a, b, out))
		same(fmt.Sprintf("%s of %d", what, len(out)), out, want)
	}
}

func smallSlices(t *trial) {
	for _, ctx := range t.contexts() {
		t.combine(ctx, "slices", random(small), random(small), random(small))
	}
}

func largeSlices(t *trial) {
	for _, n := range []int{medium, large} {
		t.combine(t.cancellable, "a cancellable call's slices", random(n), random(n), random(n))
		before := t.dev.Stats().BytesToDevice
		t.combine(t.ctx, "slices", random(n), random(n), random(n))
		if t.note = "copied"; t.dev.Stats().BytesToDevice == before {
			t.note = "in place"
		}
	}
}

func misalignedSlices(t *trial) {
	for _, n := range []int{medium, large} {
		whole := random(n + 8)
		want := slices.Clone(whole)
		a, b := random(n + 1)[1:], random(n + 17)[17:]
		t.combine(t.ctx, "misaligned slices", a, b, whole[3:][:n])
		copy(want[3:], combined(a, b))
		same("the memory around a slice", whole, want)
	}
	// Vectors at the wrong alignment crash a CPU.
	vectors := random(4*medium + 1)[1:]
	want := tabulate(len(vectors), func(i int) uint32 { return ^vectors[i] })
	must(t.kernel("invert_vectors").Run(t.ctx, gocl.Over(medium), vectors))
	same("misaligned vectors", vectors, want)
}

func overlappingSlices(t *trial) {
	for _, n := range []int{small, large} {
		s := random(n + 64)
		t.combine(t.ctx, "one slice passed three times", s[:n], s[:n], s[:n])
		t.combine(t.ctx, "overlapping inputs", s[:n], s[32:][:n], random(n))
		t.combine(t.ctx, "an output that overlaps its inputs", s[:n], s[64:], s[32:][:n])
	}
	// Both see the values from before the launch, and the later one's writes stand.
	s := random(medium + 32)
	want := tabulate(len(s), func(i int) uint32 {
		if i < 32 {
			return ^s[i]
		}
		return s[i] + 1
	})
	must(t.kernel("write_both").Run(t.ctx, gocl.Over(medium), s[:medium], s[32:]))
	same("overlapping outputs", s, want)
}

func unchangedInputs(t *trial) {
	for _, n := range []int{medium, large} {
		s := random(n)
		want := slices.Clone(s)
		must(t.kernel("advance").Run(t.ctx, gocl.Over(n), gocl.In(s), 1))
		same("a slice passed with In", s, want)
	}
	s := random(medium)
	want := slices.Clone(s)
	same("Execute's result", execute("write_both", s), slices.Repeat([]uint32{1}, medium))
	same("Execute's argument", s, want)
}

func primeLengths(t *trial) {
	t.combine(t.ctx, "a launch that may be split", random(prime), random(prime), random(prime))
	out := random(prime)
	must(t.kernel("count_down").Run(t.ctx, gocl.Over(prime), out))
	same("a launch that must not be split", out, tabulate(prime, func(i int) uint32 { return uint32(prime - i) }))
}

func execute(kernel string, args ...any) []uint32 {
	return need(gocl.ExecuteAs[uint32](bufferSource, kernel, gocl.Best, gocl.Best, args...))
}
