package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/perf/benchmath"
)

const (
	maxBatch   = 1000
	minSamples = 3
	maxSamples = 51
)

// sampleTime is long enough to hold many short calls, and short enough to follow drift.
var sampleTime = 8 * time.Millisecond

// A contender is one way of doing a row's work.
type contender struct {
	name string
	// sample does the work n times and reports how long that took.
	sample func(n int) time.Duration
	// verify checks the last result and forgets it, so that contenders can share an output.
	verify func()
	// selfTimed work spends most of its time on a set-up that does not count, so it is never batched.
	selfTimed bool
	// A peer's call that is longer than slow, if that is set, and than its share of the time is its only sample.
	slow time.Duration
	// precompiled work need not discard its first call.
	precompiled bool

	batch         int
	samples       []float64 // seconds a call
	allocs, bytes float64   // Go allocations a call, in the sample with the fewest
	err           error     // takes it out of the trial
}

// calling makes a contender of a function in this process.
func calling(name string, call, verify func()) *contender {
	return &contender{name: name, verify: verify, sample: func(n int) time.Duration {
		return timed(func() {
			for range n {
				call()
			}
		})
	}}
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// concurrently does work n times, each on a goroutine of its own.
func concurrently(n int, work func(i int)) {
	errs := make([]error, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { errs[i] = try(func() { work(i) }) })
	}
	group.Wait()
	check(cmp.Or(errs...))
}

func (c *contender) attempt(work func()) {
	if c.err == nil {
		c.err = try(work)
	}
}

// warmUp pays for first calls, checks a warm one, and sets the batch. It returns how many samples fit in budget.
func (c *contender) warmUp(budget time.Duration) int {
	c.allocs, c.bytes = math.Inf(1), math.Inf(1)
	first := c.sample(1)
	if c.slow > 0 && !c.precompiled {
		first = c.sample(1)
	}
	if c.slow > 0 && first > max(budget, c.slow) {
		c.verify()
		c.samples = []float64{first.Seconds()}
		return 0
	}
	for c.batch = 1; ; c.batch = min(2*c.batch, maxBatch) {
		if cost := timed(func() { c.sample(c.batch) }); c.selfTimed || cost >= sampleTime*2/3 || c.batch == maxBatch {
			c.verify()
			return min(max(int(budget/max(cost, 1)), minSamples), maxSamples)
		}
	}
}

func (c *contender) takeSample() {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	elapsed := c.sample(c.batch)
	runtime.ReadMemStats(&after)
	calls := float64(c.batch)
	c.samples = append(c.samples, elapsed.Seconds()/calls)
	if !c.selfTimed { // a hiccup in the warm-up may have left the batch too small
		c.batch = min(max(c.batch, int(sampleTime.Seconds()/slices.Min(c.samples))), maxBatch)
	}
	c.allocs = min(c.allocs, float64(after.Mallocs-before.Mallocs)/calls)
	c.bytes = min(c.bytes, float64(after.TotalAlloc-before.TotalAlloc)/calls)
}

// summary is the median time of a call with its 95% confidence interval, and zero for a contender that is absent.
func (c *contender) summary() benchmath.Summary {
	if c == nil || c.err != nil {
		return benchmath.Summary{}
	}
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(c.samples, &benchmath.DefaultThresholds), 0.95)
}

// measure gives each contender an equal share of budget, and shuffles their samples, so that drift and each
// other's leftovers (garbage, cold caches, spinning threads) fall on all alike.
func measure(contenders []*contender, budget time.Duration) {
	var turns []*contender
	for _, c := range contenders {
		c.attempt(func() {
			turns = append(turns, slices.Repeat([]*contender{c}, c.warmUp(budget/time.Duration(len(contenders))))...)
		})
	}
	for _, i := range rand.Perm(len(turns)) {
		turns[i].attempt(turns[i].takeSample)
	}
}
