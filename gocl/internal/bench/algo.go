package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

// Targets of the flat rows, in microseconds, for each length.
var (
	flatTargetsOnCPU = map[string][3]float64{"sort": {60, 2800, 70_000}}
	flatTargetsOnGPU = map[string][3]float64{
		"sort": {35, 75, 1250}, "sort-by-key": {37, 90, 2200}, "histogram": {18, 20, 100}, "normal": {13, 15, 110},
	}
)

// slowCall is how long a peer may take and still be repeated.
const slowCall = 200 * time.Millisecond

// algoTrials are on float32 buffers.
func (b *bench) algoTrials() (trials []trial) {
	for i, length := range []int{5000, 700_000, byDevice(b, 16_000_000, 50_000_000)} {
		n := b.scaled(length)
		cases := flatCases[float32](n)
		for _, c := range cases {
			t := c.trial(length, func(b *bench) []row {
				a := onDevice[float32](b, n, c.extra)
				r := versus(c.contender("gocl", a), b.inArrayLibraries(c.problem)...)
				if c.name != "max-index" {
					return []row{r}
				}
				sum := slices.IndexFunc(cases, func(c flatCase[float32]) bool { return c.name == "sum" })
				return r.beside(cases[sum].contender("Sum", a))
			})
			t.cpu, t.gpu = atMost(flatTargetsOnCPU[c.name][i]*microsecond), atMost(flatTargetsOnGPU[c.name][i]*microsecond)
			if c.name == "max-index" {
				t.cpu, t.gpu = withinReference(1.1), withinReference(1.1)
			}
			trials = append(trials, t)
		}
	}
	return append(trials, b.tensorTrials()...)
}

// integerTrials show from what length the device beats Go, on buffers and on slices.
func (b *bench) integerTrials() []trial {
	large := byDevice(b, 16*mi, 64*mi)
	return append(besideGo[uint32](b, 1000, 10_000, 100_000, 1_000_000, large), besideGo[uint64](b, large/4)...)
}

func besideGo[T element](b *bench, lengths ...int) (trials []trial) {
	for _, length := range lengths {
		n := b.scaled(length)
		for _, c := range flatCases[T](n) {
			trials = append(trials, c.trial(length, func(b *bench) []row {
				own := onHost[T](b, n, c.extra)
				inGo := calling("Go", func() { c.inGo(own) }, func() { c.judge(own.results(c)) })
				inGo.slow, inGo.precompiled = slowCall, true
				return []row{
					{variant: "buffers", gocl: c.contender("buffers", onDevice[T](b, n, c.extra)), peers: []*contender{inGo}},
					{variant: "slices", gocl: c.contender("slices", onHost[T](b, n, c.extra)), peers: []*contender{inGo}},
				}
			}))
		}
	}
	return trials
}

func (c flatCase[T]) trial(length int, setUp func(*bench) []row) trial {
	return trial{
		name:  fmt.Sprintf("%s/%d", c.name, length) + either(isFloat[T](), "", fmt.Sprintf("/%T", T(0))),
		title: fmt.Sprintf("%s, %s %T", c.title, humanize.Comma(int64(length)), T(0)), setUp: setUp,
	}
}

func (c flatCase[T]) contender(name string, a *arrays[T]) *contender {
	call := func() { c.call(a) }
	switch {
	case c.shape == nil:
		return calling(name, call, func() { c.judge(a.results(c)) })
	case c.extra > 0:
		return solving(c.problem, name, a.extra, call)
	}
	return solving(c.problem, name, a.out, call)
}

// arrays are what a flatCase works on: buffers, or the slices on the host.
type arrays[T element] struct {
	in, out         algo.Array[T]
	extra           algo.Array[uint32]
	hostIn, hostOut []T
	hostExtra       []uint32
	number          float64
}

func onDevice[T element](b *bench, n, extra int) *arrays[T] {
	a := &arrays[T]{in: newBuffer[T](b, n), out: newBuffer[T](b, n), extra: newBuffer[uint32](b, max(extra, 1))}
	fillWithNoise(a.in, 0)
	return a
}

func onHost[T element](b *bench, n, extra int) *arrays[T] {
	a := &arrays[T]{hostIn: make([]T, n), hostOut: make([]T, n), hostExtra: make([]uint32, extra)}
	a.in, a.out, a.extra = algo.SliceOn(b.device, a.hostIn), algo.SliceOn(b.device, a.hostOut), algo.SliceOn(b.device, a.hostExtra)
	fillWithNoise(a.in, 0)
	clear(a.hostOut) // touches its pages
	return a
}

// results reads what a case left on the host.
func (a *arrays[T]) results(c flatCase[T]) func(positions []int) []float64 {
	return func(positions []int) []float64 {
		switch {
		case c.shape == nil:
			return []float64{a.number}
		case c.extra > 0:
			return pick(a.hostExtra, positions)
		}
		return pick(a.hostOut, positions)
	}
}

// afterCopy copies in to out, and then runs the commands.
func (a *arrays[T]) afterCopy(commands ...gocl.Command) {
	first := gocl.Copy(a.out, a.in)
	if a.hostIn != nil {
		first = algo.MapCommand(a.out, "x", algo.Vars{"x": a.in})
	}
	check(a.in.Device().Do(background, append([]gocl.Command{first}, commands...)...))
}
