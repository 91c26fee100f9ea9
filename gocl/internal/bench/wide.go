package main

import (
	"context"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/cabi"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// wideSizes counts 4-byte elements, up to 1 GiB. Even, odd and prime, but no power of two.
var wideSizes = []int{1, 7, 1_000, 30_011, 700_001, 12_000_000, 100_000_007, 268_435_000}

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

// A rowMaker sets one route against plain.
type rowMaker func(variant string, call func()) row

func against(baseline *contender, contend func(name string, call func()) *contender) rowMaker {
	return func(variant string, call func()) row {
		return row{variant: variant, gocl: contend(variant, call), peers: []*contender{baseline}}
	}
}

// routes gives the rows of one operation: called directly and through a queue, each with and without a
// context that can be cancelled.
func (b *bench) routes(name string, direct func(context.Context) error, command func() gocl.Command, newRow rowMaker) []row {
	queue := keep(b, must(b.device.NewQueue()))
	return []row{
		newRow(name, func() { check(direct(background)) }),
		newRow(name+" cancellable", func() { check(direct(cancellable)) }),
		newRow(name+" queued", func() { check(queue.Submit(command()).Wait(background)) }),
		newRow(name+" queued cancellable", func() { check(queue.Submit(command()).Wait(cancellable)) }),
	}
}

// plainJob puts a job on the raw API.
func (b *bench) plainJob(name string, j job) (kernel *plain.Kernel, roundTrip func(out []byte) []byte) {
	allocate := func(o operand, size int) *plain.Memory {
		if img, ok := o.value.(*image.RGBA); ok {
			return b.plain.NewImage(img.Rect.Dx(), img.Rect.Dy())
		}
		return b.plain.NewBuffer(size)
	}
	target, zeros := allocate(j.result, 4*product(j.items)), slices.Clone(j.cleared())
	args := j.args(func(o operand) any { return allocate(o, len(o.bytes)) }, target)
	kernel = b.baseline.Kernel(name, args...)
	return kernel, func(out []byte) []byte {
		for i, input := range j.inputs {
			args[i].(*plain.Memory).Write(input.bytes)
		}
		if j.accumulates {
			target.Write(zeros)
		}
		kernel.Launch(j.items, j.group)
		target.Read(out)
		return out
	}
}

// cleared is the part of the result that must start as zeros.
func (j job) cleared() []byte { return either(j.accumulates, j.result.bytes, nil) }

// launchRows runs a job by every route. Each must give the bytes that the raw API gives.
func (b *bench) launchRows(name string, j job) []row {
	raw, roundTrip := b.plainJob(name, j)
	kernel, grid, out, cleared := b.kernel(name), j.grid(), j.result.bytes, j.cleared()
	want := roundTrip(make([]byte, len(out)))
	expect(slices.Max(want) > 0)
	onHost := func(o operand) any { return o.value }
	launches := func(variant string, args []any, newRow rowMaker) []row {
		return b.routes(variant, func(ctx context.Context) error { return kernel.Run(ctx, grid, args...) },
			func() gocl.Command { return kernel.Call(grid, args...) }, newRow)
	}

	returning := func(name string, call func() []byte) *contender {
		var got []byte
		return calling(name, func() { got = call() }, func() { verifyBytes(want, got[:len(want)]) })
	}
	executeArgs := j.args(onHost, grid)
	rows := []row{{ // Execute's result has an element for each work-item
		variant: "Execute", gocl: returning("Execute", func() []byte { return j.result.execute(name, executeArgs) }),
		peers: []*contender{returning("plain", func() []byte { return roundTrip(make([]byte, 4*product(j.items))) })},
	}}

	into := func(name string, call func()) *contender {
		return returning(name, func() []byte { clear(cleared); call(); return out })
	}
	onSlices := against(into("plain", func() { roundTrip(out) }), into)
	rows = append(rows, launches("Run", j.args(onHost, either(j.accumulates, j.result.value, j.result.out)), onSlices)...)
	fromC := keep(b, cabi.NewLaunch(wideSource, name, j.items, j.group, j.args(onHost, j.result.value), j.accumulates))
	rows = append(rows, onSlices("C", fromC.Run))

	target := j.result.upload(b)
	onBuffers := func(times int) rowMaker {
		baseline := calling("plain", func() { raw.Repeat(times, j.items, j.group) }, func() {}) // it gave want
		return against(baseline, func(name string, call func()) *contender {
			return calling(name, call, func() {
				clear(out)
				check(b.device.Do(background, gocl.Copy(target, j.result.value)))
				call()
				check(b.device.Do(background, gocl.Copy(j.result.value, target)))
				verifyBytes(want, out)
			})
		})
	}
	args := j.args(func(o operand) any { return o.upload(b) }, target)
	rows = append(rows, launches("buffers", args, onBuffers(1))...)
	if !j.accumulates && len(out) <= largestChained {
		launch, newRow := kernel.Call(grid, args...), onBuffers(chainLength)
		rows = append(rows, newRow("chain", b.chain(launch, chainLength, false)), newRow("chain queued", b.chain(launch, chainLength, true)))
	}
	return rows
}
