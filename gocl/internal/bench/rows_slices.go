package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// squarer squares in, and returns the result.
type squarer func(in []float32) []float32

// squaringEach makes a contender that squares whatever next gives it.
func squaringEach(name string, square squarer, next func() []float32) *contender {
	var in, out []float32
	return calling(name, func() { in = next(); out = square(in) }, func() { verifySquares(in, out) })
}

func squaring(name string, square squarer, in []float32) *contender {
	return squaringEach(name, square, func() []float32 { return in })
}

func (f form) execute(in []float32) []float32 {
	if f.bounded {
		return must(gocl.Execute(f.source, f.kernel, gocl.Best, gocl.Best, in, len(in)))
	}
	return must(gocl.Execute(f.source, f.kernel, gocl.Best, gocl.Best, in))
}

func running(ctx context.Context, kernel *gocl.Kernel, out []float32) squarer {
	return func(in []float32) []float32 {
		check(kernel.Run(ctx, gocl.Over(len(in)), in, gocl.Out(out)))
		return out
	}
}

// roundTrip is plain: a blocking write, a launch and a blocking read, through buffers made once. With no out,
// each call returns a new slice, as Execute must.
func (b *bench) roundTrip(f form, capacity int, out []float32) squarer {
	program, src, dst := b.baseline, b.plain.NewBuffer(4*capacity), b.plain.NewBuffer(4*capacity)
	if f.source != b.source {
		program = b.plain.Build(f.source)
	}
	kernel, items := program.Kernel(f.kernel, either(f.bounded, []any{src, capacity, dst}, []any{src, dst})...), []int{0}
	var lock sync.Mutex
	return func(in []float32) []float32 {
		result := out
		if out == nil {
			result = make([]float32, len(in))
		}
		lock.Lock()
		defer lock.Unlock()
		items[0] = len(in)
		kernel.RoundTrip(items, nil, plain.Bytes(result), plain.Bytes(in))
		return result
	}
}

func (b *bench) plainInto(in, out []float32) *contender {
	return squaring("plain", b.roundTrip(inMain("square"), len(in), out), in)
}

func execute(f form, n int, besideSimplest bool) func(*bench) []row {
	return func(b *bench) []row {
		in := randomFloats(b.scaled(n))
		r := versus(squaring("gocl", f.execute, in), squaring("plain", b.roundTrip(f, len(in), nil), in),
			b.inPython("PyOpenCL", "execute", f.source, f.kernel, len(in), f.bounded))
		if besideSimplest {
			return r.beside(squaring("the simplest form", inMain("square").execute, in))
		}
		return []row{r}
	}
}

func runInto(pinned bool) func(*bench) []row {
	return func(b *bench) []row {
		n := b.scaled(64 * mi)
		in, out := randomFloats(n), make([]float32, n)
		plainIn, plainOut := in, out
		if pinned {
			keep(b, must(gocl.Pin(b.device, in)))
			keep(b, must(gocl.Pin(b.device, out)))
			plainIn, plainOut = b.plain.PinnedFloats(n), b.plain.PinnedFloats(n)
			copy(plainIn, in)
		}
		return []row{versus(squaring("gocl", running(background, b.kernel("square"), out), in),
			b.plainInto(plainIn, plainOut), b.inPython("PyOpenCL", "into", b.source, n, pinned))}
	}
}

// runBeside sets Run, on a kernel and context of which one is special, beside the usual Run under the given name.
func (b *bench) runBeside(ctx context.Context, kernel *gocl.Kernel, usual string, n int) []row {
	in, out := randomFloats(b.scaled(n)), make([]float32, b.scaled(n))
	return versus(squaring("gocl", running(ctx, kernel, out), in), b.plainInto(in, out)).
		beside(squaring(usual, running(background, b.kernel("square"), out), in))
}

func runCancellable(n int) func(*bench) []row {
	return func(b *bench) []row { return b.runBeside(cancellable, b.kernel("square"), "Background", n) }
}

// manyGoroutines times one call from each of 64 goroutines, which keep calling for the whole sample.
func manyGoroutines(b *bench) []row {
	const callers = 64
	f, n := inMain("square"), b.scaled(16*ki)
	crowd := func(name string, square squarer) *contender {
		members := lo.Times(callers, func(int) *contender { return squaring(name, square, randomFloats(n)) })
		return &contender{
			name:   name,
			verify: func() { concurrently(callers, func(i int) { members[i].verify() }) },
			sample: func(n int) time.Duration {
				return timed(func() { concurrently(callers, func(i int) { members[i].sample(n) }) })
			},
		}
	}
	return []row{versus(crowd("gocl", f.execute), crowd("plain", b.roundTrip(f, n, nil)),
		b.inPython("PyOpenCL", "threads", b.source, callers, n))}
}

// newLengths runs each length once. Each contender has a program that is new to the driver's disk cache,
// which would otherwise hold the variants that an earlier run compiled.
func newLengths(b *bench) []row {
	const shortest, count = 70_000, (maxSamples + 4) * maxBatch
	in := randomFloats(shortest + count)
	unseen := func() func() []float32 {
		extras, used := rand.Perm(count), 0
		return func() []float32 { used++; return in[:shortest+extras[used]] }
	}
	novel := func() form {
		return form{source: fmt.Sprintf("%s\nkernel void run_%x(int unused) {}\n", b.source, rand.Uint64()), kernel: "square"}
	}
	own := novel()
	return versus(squaringEach("gocl", own.execute, unseen()), squaringEach("plain", b.roundTrip(novel(), len(in), nil), unseen()),
		b.inPython("PyOpenCL", "new_lengths", novel().source, shortest, count)).
		beside(squaring("a repeated length", own.execute, in[:shortest+count/2]))
}
