package main

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"
)

const (
	maxBatch  = 1000
	minRounds = 3
	maxRounds = 51
)

// sampleTime is long enough to hold many short calls, and short enough to follow drift.
var sampleTime = 8 * time.Millisecond

// A contender is one way of doing a row's work.
type contender struct {
	name string
	// sample does the work n times and reports how long that took.
	sample func(n int) (time.Duration, error)
	// verify checks the last result and forgets it, so that contenders can share an output.
	verify func() error
	// selfTimed work spends most of its time on a set-up that does not count, so it is never batched.
	selfTimed bool

	batch   int
	samples []float64 // seconds a call
	allocs  float64   // Go allocations a call, in the sample with the fewest
	bytes   float64
}

// calling makes a contender of a function in this process.
func calling(name string, call, verify func() error) *contender {
	return &contender{name: name, verify: verify, sample: func(n int) (time.Duration, error) {
		start := time.Now()
		for range n {
			if err := call(); err != nil {
				return 0, err
			}
		}
		return time.Since(start), nil
	}}
}

// together makes one contender of several, each sampled on a goroutine of its own.
func together(members []*contender) *contender {
	each := func(do func(*contender) error) error {
		outcomes := make(chan error, len(members))
		for _, member := range members {
			go func() { outcomes <- do(member) }()
		}
		var first error
		for range members {
			first = cmp.Or(first, <-outcomes)
		}
		return first
	}
	return &contender{
		name:   members[0].name,
		verify: func() error { return each(func(c *contender) error { return c.verify() }) },
		sample: func(n int) (time.Duration, error) {
			start := time.Now()
			err := each(func(c *contender) error { _, err := c.sample(n); return err })
			return time.Since(start), err
		},
	}
}

// warmUp pays for first calls, checks a warm one, and sets the batch. It returns what a sample will cost.
func (c *contender) warmUp() (cost time.Duration, err error) {
	c.allocs, c.bytes = math.Inf(1), math.Inf(1)
	if _, err = c.sample(1); err != nil {
		return 0, err
	}
	for c.batch = 1; ; c.batch = min(2*c.batch, maxBatch) {
		start := time.Now()
		if _, err = c.sample(c.batch); err != nil {
			return 0, err
		}
		if cost = time.Since(start); c.selfTimed || cost >= sampleTime*2/3 || c.batch == maxBatch {
			return cost, c.verify()
		}
	}
}

func (c *contender) takeSample() error {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	elapsed, err := c.sample(c.batch)
	runtime.ReadMemStats(&after)
	calls := float64(c.batch)
	c.samples = append(c.samples, elapsed.Seconds()/calls)
	if !c.selfTimed { // a hiccup in the warm-up may have left the batch too small
		c.batch = min(max(c.batch, int(sampleTime.Seconds()/slices.Min(c.samples))), maxBatch)
	}
	c.allocs = min(c.allocs, float64(after.Mallocs-before.Mallocs)/calls)
	c.bytes = min(c.bytes, float64(after.TotalAlloc-before.TotalAlloc)/calls)
	return err
}

// seconds is the median time of a call, and zero for a contender that is absent.
func (c *contender) seconds() float64 {
	if c == nil {
		return 0
	}
	return median(c.samples)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// measure samples the contenders in turn, in a new order each round, so that drift and each other's
// leftovers (garbage, cold caches, spinning threads) fall on all alike.
func measure(contenders []*contender, budget time.Duration) error {
	var roundCost time.Duration
	for _, c := range contenders {
		cost, err := c.warmUp()
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		roundCost += cost
	}
	for range min(max(int(budget/max(roundCost, 1)), minRounds), maxRounds) {
		for _, i := range random.Perm(len(contenders)) {
			if err := contenders[i].takeSample(); err != nil {
				return fmt.Errorf("%s: %w", contenders[i].name, err)
			}
		}
	}
	return nil
}
