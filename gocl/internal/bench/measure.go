package main

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"golang.org/x/perf/benchmath"
)

const (
	maxBatch   = 1000
	minSamples = 3
	maxSamples = 41
	// longCall is so long that what another contender left behind is lost in it.
	longCall = 100 * time.Millisecond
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

	batch, leadIn int       // calls of a turn that are timed, and that go before those
	samples       []float64 // seconds a call
	allocs, bytes float64   // Go allocations a call, in the sample with the fewest
	err           error     // takes it out of the trial
}

// calling makes a contender of a function in this process.
func calling(name string, call, verify func()) *contender {
	return &contender{name: name, verify: verify, sample: func(n int) time.Duration {
		start := time.Now()
		for range n {
			call()
		}
		return time.Since(start)
	}}
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func (c *contender) attempt(work func()) {
	if c.err == nil {
		c.err = try(work)
	}
}

// warmUp pays for first calls and sizes a turn. It returns how many turns fit in budget.
func (c *contender) warmUp(budget time.Duration) int {
	c.allocs, c.bytes = math.Inf(1), math.Inf(1)
	c.sample(1)
	for c.batch = 1; ; c.batch = min(2*c.batch, maxBatch) {
		cost := timed(func() { c.sample(c.batch) })
		if c.slow > 0 && cost > max(budget, c.slow) {
			c.samples = []float64{cost.Seconds() / float64(c.batch)}
			return 0
		}
		if c.selfTimed || cost >= sampleTime*2/3 || c.batch == maxBatch {
			c.leadIn = either(c.selfTimed || cost > longCall, 0, max(c.batch/4, 1))
			return min(max(int(budget/max(cost+cost*time.Duration(c.leadIn)/time.Duration(c.batch), 1)), minSamples), maxSamples)
		}
	}
}

// takeTurn does not time its first calls, which wake threads, refill caches, and take a GPU back from another process.
func (c *contender) takeTurn() {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if c.leadIn > 0 {
		c.sample(c.leadIn)
	}
	c.samples = append(c.samples, c.sample(c.batch).Seconds()/float64(c.batch))
	runtime.ReadMemStats(&after)
	calls := float64(c.leadIn + c.batch)
	c.allocs = min(c.allocs, float64(after.Mallocs-before.Mallocs)/calls)
	c.bytes = min(c.bytes, float64(after.TotalAlloc-before.TotalAlloc)/calls)
	if !c.selfTimed { // a hiccup in the warm-up may have left the batch too small
		c.batch = min(max(c.batch, int(sampleTime.Seconds()/slices.Min(c.samples))), maxBatch)
	}
}

// summary is the median time of a call with its 95% confidence interval, and zero for a contender that failed.
func (c *contender) summary() benchmath.Summary {
	if c.err != nil {
		return benchmath.Summary{}
	}
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(c.samples, &benchmath.DefaultThresholds), 0.95)
}

// measure gives each contender an equal share of budget, and shuffles their turns, so that drift and each
// other's leftovers (garbage, cold caches, spinning threads) fall on all alike.
func measure(contenders []*contender, budget time.Duration) {
	var turns []*contender
	for _, c := range contenders {
		c.attempt(func() {
			turns = append(turns, slices.Repeat([]*contender{c}, c.warmUp(budget/time.Duration(len(contenders))))...)
			c.verify()
		})
	}
	for _, i := range rand.Perm(len(turns)) {
		turns[i].attempt(turns[i].takeTurn)
	}
}
