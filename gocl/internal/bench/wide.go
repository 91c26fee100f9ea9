package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/cabi"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// wideSizes counts 4-byte elements, up to 1 GiB. Even, odd and prime, but no power of two.
var wideSizes = []int{1, 7, 1_000, 30_011, 700_001, 12_000_000, 100_000_007, 268_435_000}

var wideTransfers = []string{"copy", "fill", "read", "write"}

// A chain is so many launches with one wait at its end. Past that size of result, it says nothing new.
const (
	chainLength    = 16
	largestChained = 256 * ki
)

// wideTrials sweeps every kernel and transfer over the sizes that the device and -max allow.
func (b *bench) wideTrials() (trials []trial) {
	device := b.device.Info()
	for _, n := range wideSizes {
		if 4*int64(n) > min(int64(b.maxMiB*mi), device.MaxAlloc) {
			break
		}
		add := func(name string, setUp func(*bench) []row) {
			title := name + ", " + humanize.IBytes(4*uint64(n))
			trials = append(trials, trial{fmt.Sprintf("%s/%d", name, n), title, nearPlain, nearPlain, setUp})
		}
		for _, name := range slices.Sorted(maps.Keys(wideJobs)) {
			if width, _ := rectangle(n); name != "blur" || device.Images && width <= slices.Min(device.MaxImage2D[:]) {
				add(name, func(b *bench) []row { return b.launchRows(name, wideJobs[name](n)) })
			}
		}
		for _, name := range wideTransfers {
			add(name, func(b *bench) []row { return b.transferRows(name, n) })
		}
	}
	return trials
}

// against gives each route a row.
func against(baseline *contender, routes ...*contender) []row {
	return mapped(routes, func(c *contender) row { return row{variant: c.name, gocl: c, peers: []*contender{baseline}} })
}

// route gives verify the call, which it may repeat.
func route(name string, call func(), verify func(call func())) *contender {
	return calling(name, call, func() { verify(call) })
}

// routes are one operation called directly and through a queue, each with and without a context that can be cancelled.
func (b *bench) routes(name string, direct func(context.Context) error, command func() gocl.Command, verify func(call func())) []*contender {
	queue := keep(b, must(b.device.NewQueue()))
	return []*contender{
		route(name, func() { check(direct(background)) }, verify),
		route(name+" cancellable", func() { check(direct(cancellable)) }, verify),
		route(name+" queued", func() { check(queue.Submit(command()).Wait(background)) }, verify),
		route(name+" queued cancellable", func() { check(queue.Submit(command()).Wait(cancellable)) }, verify),
	}
}

// launchRows runs a job by every route. Each must give the bytes that the raw API gives.
func (b *bench) launchRows(name string, j job) []row {
	kernel, grid, out, room := b.kernel(name), j.grid(), j.result.bytes, 4*product(j.items) // Execute's result has an element for each work-item
	raw := b.baseline.Kernel(name, j.args(func(o operand) any { return o.inPlain(b, len(o.bytes)) }, j.result.inPlain(b, room))...)
	inputs, cleared := mapped(j.inputs, func(o operand) []byte { return o.bytes }), either(j.accumulates, out, nil)
	if j.accumulates {
		inputs = append(inputs, slices.Clone(out)) // zeros
	}
	roundTrip := func(out []byte) []byte { raw.RoundTrip(j.items, j.group, out, inputs...); return out }
	want, onHost := roundTrip(make([]byte, len(out))), func(o operand) any { return o.value }
	expect(slices.Max(want) > 0)
	launches := func(variant string, args []any, cleared []byte, verify func(func())) []*contender {
		return b.routes(variant, func(ctx context.Context) error { clear(cleared); return kernel.Run(ctx, grid, args...) },
			func() gocl.Command { clear(cleared); return kernel.Call(grid, args...) }, verify)
	}

	returning := func(name string, call func() []byte) *contender {
		var got []byte
		return calling(name, func() { got = call() }, func() { verifyBytes(want, got[:len(want)]) })
	}
	executeArgs := j.args(onHost, grid)
	rows := against(returning("plain", func() []byte { return roundTrip(make([]byte, room)) }),
		returning("Execute", func() []byte { return j.result.execute(name, executeArgs) }))

	inOut := func(call func()) { clear(out); call(); verifyBytes(want, out) }
	fromC := cabi.Later(b.later).Launch(wideSource, name, j.items, j.group, j.args(onHost, j.result.value), j.accumulates)
	onSlices := launches("Run", j.args(onHost, either(j.accumulates, j.result.value, j.result.out)), cleared, inOut)
	rows = append(rows, against(route("plain", func() { clear(cleared); roundTrip(out) }, inOut),
		append(onSlices, route("C", func() { clear(cleared); fromC() }, inOut))...)...)

	target := j.result.upload(b)
	inTarget := func(call func()) {
		copyTo := func(dst, src any) { check(b.device.Do(background, gocl.Copy(dst, src))) }
		inOut(func() { copyTo(target, j.result.value); call(); copyTo(j.result.value, target) })
	}
	repeat := func(times int) *contender {
		return calling("plain", func() { raw.Repeat(times, j.items, j.group) }, func() {})
	} // it gave want
	args := j.args(func(o operand) any { return o.upload(b) }, target)
	rows = append(rows, against(repeat(1), launches("buffers", args, nil, inTarget)...)...)
	if launch := kernel.Call(grid, args...); !j.accumulates && len(out) <= largestChained {
		rows = append(rows, against(repeat(chainLength), route("chain", b.chain(launch, chainLength, false), inTarget),
			route("chain queued", b.chain(launch, chainLength, true), inTarget))...)
	}
	return rows
}

// transferRows runs one operation on buffers by every route. All sources hold the same data.
func (b *bench) transferRows(name string, n int) []row {
	const value float32 = 1.5
	in, out := repeated(either(name == "fill", []float32{value}, randomFloats(randomPeriod)), n), make([]float32, n)
	want, got, inC := plain.Bytes(in), plain.Bytes(out), cabi.Later(b.later).Transfers(in, out)
	src, dst := keep(b, must(gocl.BufferOf(b.device, in))), keep(b, must(gocl.NewBuffer[float32](b.device, n)))
	rawSrc, rawDst := b.plain.NewBuffer(4*n), b.plain.NewBuffer(4*n)
	rawSrc.Write(want)
	t := map[string]struct {
		direct  func(context.Context) error
		command func() gocl.Command
		plain   func()
	}{
		"copy":  {func(c context.Context) error { return src.CopyTo(c, dst) }, func() gocl.Command { return gocl.Copy(dst, src) }, func() { rawSrc.CopyTo(rawDst) }},
		"fill":  {func(c context.Context) error { return dst.Fill(c, value) }, func() gocl.Command { return gocl.Fill(dst, value) }, func() { rawDst.Fill(want[:4]) }},
		"read":  {func(c context.Context) error { return src.Read(c, out) }, func() gocl.Command { return gocl.Copy(out, src) }, func() { rawSrc.Read(got) }},
		"write": {func(c context.Context) error { return dst.Write(c, in) }, func() gocl.Command { return gocl.Copy(dst, in) }, func() { rawDst.Write(want) }},
	}[name]

	// fetch brings the destination buffer to the host, and empties it if another contender shares it.
	verifyAfter := func(fetch func()) func() {
		return func() { either(name == "read", func() {}, fetch)(); verifyBytes(want, got) }
	}
	baseline := calling("plain", t.plain, verifyAfter(func() { rawDst.Read(got) }))
	verify := verifyAfter(func() { check(b.device.Do(background, gocl.Copy(out, dst), gocl.Fill(dst, float32(0)))) })
	return against(baseline, append(b.routes("method", t.direct, t.command, func(func()) { verify() }), calling("C", inC[name], verifyAfter(inC["fetch"])))...)
}
