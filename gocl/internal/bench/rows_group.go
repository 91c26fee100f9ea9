package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// groupDevices is every device there is, or the halves of the only one. Failing that, it joins itself.
func (b *bench) groupDevices() (devices []*gocl.Device) {
	for _, info := range must(gocl.Devices()) {
		devices = append(devices, keep(b, must(gocl.Open(gocl.WithIndex(info.Platform, info.Index)))))
	}
	if len(devices) > 1 {
		return devices
	}
	halves, err := b.device.Partition(max(b.device.Info().ComputeUnits/2, 1))
	if err != nil {
		return append(devices, b.device)
	}
	return mapped(halves, func(half *gocl.Device) *gocl.Device { return keep(b, half) })
}

func added(x uint32, amount int) uint32 { return x + uint32(amount) }

func scrambled(x uint32, rounds int) uint32 {
	for range rounds {
		x = (x^x>>15)*0x2c1b3c6d + 1
	}
	return x
}

// inGroup sets a group against each of its members alone, on a kernel that takes a number of rounds.
func inGroup(name string, n int, inGo func(uint32, int) uint32) func(*bench) []row {
	return func(b *bench) []row {
		const period = 1021 // short, since Go works out the results too
		devices, rounds, n := b.groupDevices(), 50, b.scaled(n)
		if !b.onCPU() {
			rounds, n = 20_000, max(n, b.scaled(4*mi)) // or a GPU would be waiting for its transfers
		}
		block := randomSlice(period, rand.Uint32)
		in, want, out := repeated(block, n), repeated(mapped(block, func(x uint32) uint32 { return inGo(x, rounds) }), n), make([]uint32, n)
		verify := func() { verifyBytes(plain.Bytes(want), plain.Bytes(out)) }

		var r row
		var tastes []time.Duration
		for i, device := range devices {
			kernel := keep(b, must(device.BuildKernel(background, b.source, name)))
			first := func(n int) func() {
				return func() { check(kernel.Run(background, gocl.Over(n), in[:n], rounds, gocl.Out(out[:n]))) }
			}
			taste := first(max(n/256, 1))
			tastes = append(tastes, min(timed(taste), timed(taste), timed(taste)))
			r.references = append(r.references, calling(fmt.Sprintf("member %d, a %v", i, device.Info().Type), first(n), verify))
		}
		// One that is far slower cannot be the best, and would take seconds.
		r.references = lo.Filter(r.references, func(_ *contender, i int) bool { return tastes[i] <= 20*slices.Min(tastes) })

		group := keep(b, must(gocl.BuildGroup(background, devices, b.source, name)))
		run := func() { check(group.Run(background, gocl.Over(n), gocl.SplitIn(in), rounds, gocl.SplitOut(out))) }
		for range 2 * len(devices) { // with the warm-up, enough for the group to try each member alone
			run()
		}
		clear(out)
		r.gocl = calling("group", run, verify)
		return []row{r}
	}
}
