package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// groupDevices is every device there is, or the halves of the only one. Failing that, it joins itself.
func (b *bench) groupDevices() (devices []*gocl.Device) {
	for _, info := range must(gocl.Devices()) {
		devices = append(devices, must(gocl.Open(gocl.WithIndex(info.Platform, info.Index))))
		keep(b, devices[len(devices)-1])
	}
	if len(devices) > 1 {
		return devices
	}
	halves, err := b.device.Partition(max(b.device.Info().ComputeUnits/2, 1))
	if err != nil {
		return append(devices, b.device)
	}
	for _, half := range halves {
		keep(b, half)
	}
	return halves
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
		ctx, devices, rounds, n := context.Background(), b.groupDevices(), 50, b.scaled(n)
		if b.device.Info().Type&gocl.CPU == 0 {
			rounds, n = 20_000, max(n, b.scaled(4*mi)) // or a GPU would be waiting for its transfers
		}
		in, want, out := make([]uint32, n), make([]uint32, n), make([]uint32, n)
		for i := range min(n, period) {
			in[i] = random.Uint32()
			want[i] = inGo(in[i], rounds)
		}
		repeatPeriod(in, period)
		repeatPeriod(want, period)
		verify := func() error { return verifyBytes(plain.Bytes(want), plain.Bytes(out)) }

		var r row
		var tastes []time.Duration
		for i, device := range devices {
			kernel := keep(b, must(device.BuildKernel(ctx, b.source, name)))
			first := func(n int) func() error {
				return func() error { return kernel.Run(ctx, gocl.Over(n), in[:n], rounds, gocl.Out(out[:n])) }
			}
			taste := calling("", first(max(n/256, 1)), nil)
			tastes = append(tastes, min(must(taste.sample(1)), must(taste.sample(1)), must(taste.sample(1))))
			r.references = append(r.references, calling(fmt.Sprintf("member %d, a %v", i, device.Info().Type), first(n), verify))
		}
		for i, taste := range slices.Backward(tastes) {
			if taste > 20*slices.Min(tastes) { // it cannot be the best, and would take seconds
				r.references = slices.Delete(r.references, i, i+1)
			}
		}

		group := keep(b, must(gocl.BuildGroup(ctx, devices, b.source, name)))
		run := func() error { return group.Run(ctx, gocl.Over(n), gocl.SplitIn(in), rounds, gocl.SplitOut(out)) }
		for range 2 * len(devices) { // with the warm-up, enough for the group to try each member alone
			check(run())
		}
		clear(out)
		r.gocl = calling("group", run, verify)
		return []row{r}
	}
}
