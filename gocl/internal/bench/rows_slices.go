package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// squarer squares in, and returns the result.
type squarer func(in []float32) ([]float32, error)

// squaring makes a contender that squares whatever next gives it.
func squaring(name string, square squarer, next func() []float32) *contender {
	var in, out []float32
	return calling(name,
		func() (err error) { in = next(); out, err = square(in); return err },
		func() error { return verifySquares(in, out) })
}

func always(in []float32) func() []float32 { return func() []float32 { return in } }

func executing(source, kernel string) squarer {
	return func(in []float32) ([]float32, error) { return gocl.Execute(source, kernel, gocl.Best, gocl.Best, in) }
}

func running(ctx context.Context, kernel *gocl.Kernel, out []float32) squarer {
	return func(in []float32) ([]float32, error) {
		return out, kernel.Run(ctx, gocl.Over(len(in)), in, gocl.Out(out))
	}
}

// roundTrip is plain: a blocking write, a launch and a blocking read, through buffers made once.
func (b *bench) roundTrip(program *plain.Program, name string, capacity int) func(in, out []float32) error {
	src, dst := b.plain.NewBuffer(4*capacity), b.plain.NewBuffer(4*capacity)
	kernel, items := program.Kernel(name, src, dst), []int{0}
	return func(in, out []float32) error {
		items[0] = len(in)
		src.Write(plain.Bytes(in))
		kernel.Launch(items, nil)
		dst.Read(plain.Bytes(out))
		return b.plain.Err()
	}
}

// allocating returns a new slice from each call, as Execute must.
func allocating(square func(in, out []float32) error) squarer {
	return func(in []float32) ([]float32, error) {
		out := make([]float32, len(in))
		return out, square(in, out)
	}
}

func (b *bench) plainInto(in, out []float32) *contender {
	square := b.roundTrip(b.baseline, "square", len(in))
	return squaring("plain", func(in []float32) ([]float32, error) { return out, square(in, out) }, always(in))
}

func execute(kernel string, n int) func(*bench) []row {
	return func(b *bench) []row {
		in := randomFloats(b.scaled(n))
		return []row{{
			gocl:     squaring("gocl", executing(b.source, kernel), always(in)),
			plain:    squaring("plain", allocating(b.roundTrip(b.baseline, kernel, len(in))), always(in)),
			pyopencl: b.inPython("execute", kernel, len(in)),
		}}
	}
}

func runInto(b *bench) []row {
	in := randomFloats(b.scaled(64 * mi))
	out := make([]float32, len(in))
	return []row{{
		gocl:     squaring("gocl", running(context.Background(), b.kernel("square"), out), always(in)),
		plain:    b.plainInto(in, out),
		pyopencl: b.inPython("into", len(in)),
	}}
}

func runPinned(b *bench) []row {
	in := randomFloats(b.scaled(64 * mi))
	out := make([]float32, len(in))
	keep(b, must(gocl.Pin(b.device, in)))
	keep(b, must(gocl.Pin(b.device, out)))
	plainIn, plainOut := must(b.plain.PinnedFloats(len(in))), must(b.plain.PinnedFloats(len(in)))
	copy(plainIn, in)
	return []row{{
		gocl:     squaring("gocl", running(context.Background(), b.kernel("square"), out), always(in)),
		plain:    b.plainInto(plainIn, plainOut),
		pyopencl: b.inPython("pinned", len(in)),
	}}
}

func cancellable(n int) func(*bench) []row {
	return func(b *bench) []row {
		in := randomFloats(b.scaled(n))
		kernel, out := b.kernel("square"), make([]float32, len(in))
		return []row{{
			gocl:       squaring("gocl", running(b.cancellable, kernel, out), always(in)),
			plain:      b.plainInto(in, out),
			references: []*contender{squaring("Background", running(context.Background(), kernel, out), always(in))},
		}}
	}
}

// manyGoroutines times one call from each of 64 goroutines, which keep calling for the whole sample.
func manyGoroutines(b *bench) []row {
	const callers = 64
	n := b.scaled(16 * ki)
	crowd := func(name string, square squarer) *contender {
		members := make([]*contender, callers)
		for i := range members {
			members[i] = squaring(name, square, always(randomFloats(n)))
		}
		return together(members)
	}
	var lock sync.Mutex
	square := b.roundTrip(b.baseline, "square", n)
	locked := func(in, out []float32) error {
		lock.Lock()
		defer lock.Unlock()
		return square(in, out)
	}
	return []row{{
		gocl:     crowd("gocl", executing(b.source, "square")),
		plain:    crowd("plain", allocating(locked)),
		pyopencl: b.inPython("threads", callers, n),
	}}
}

// newLengths runs each length once. Each contender has a program that is new to the driver's disk cache,
// which would otherwise hold the variants that an earlier run compiled.
func newLengths(b *bench) []row {
	const shortest, count = 70_000, (maxRounds + 4) * maxBatch
	in := randomFloats(shortest + count)
	unseen := func() func() []float32 {
		extras := random.Perm(count)
		return func() []float32 {
			n := shortest + extras[0]
			extras = extras[1:]
			return in[:n]
		}
	}
	novel := func() string { return fmt.Sprintf("%s\nkernel void run_%x(int unused) {}\n", b.source, rand.Uint64()) }
	square := executing(novel(), "square")
	return []row{{
		gocl:       squaring("gocl", square, unseen()),
		plain:      squaring("plain", allocating(b.roundTrip(b.plain.Build(novel()), "square", len(in))), unseen()),
		pyopencl:   b.inPython("new_lengths", novel(), shortest, count),
		references: []*contender{squaring("a repeated length", square, always(in[:shortest+count/2]))},
	}}
}
