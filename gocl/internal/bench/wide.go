package main

import (
	"context"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// wideSizes counts 4-byte elements, up to 1 GiB. Even, odd and prime, but no power of two.
var wideSizes = []int{1, 7, 1_000, 30_011, 700_001, 12_000_000, 100_000_007, 268_435_000}

// wideTrials sweeps every kernel and transfer over the sizes that the device and maxBytes allow.
func wideTrials(device gocl.DeviceInfo, maxBytes int64) (trials []trial) {
	for _, n := range wideSizes {
		if 4*int64(n) > maxBytes {
			break
		}
		add := func(name string, setUp func(*bench) []row) {
			trials = append(trials, trial{
				fmt.Sprintf("%s/%d", name, n), name + ", " + formatBytes(4*float64(n)), noSlowerThanPlain, noSlowerThanPlain, setUp,
			})
		}
		for _, name := range slices.Sorted(maps.Keys(wideJobs)) {
			if width, _ := rectangle(n); name != "blur" || device.Images && width <= slices.Min(device.MaxImage2D[:]) {
				add(name, func(b *bench) []row { return b.launchRows(name, wideJobs[name](n)) })
			}
		}
		for _, name := range slices.Sorted(maps.Keys(wideTransfers)) {
			add(name, func(b *bench) []row { return b.transferRows(wideTransfers[name], n) })
		}
	}
	return trials
}

// routes gives the rows of one operation: called directly and through a queue, each with and without a
// context that can be cancelled.
func (b *bench) routes(name string, direct func(context.Context) error, command func() gocl.Command,
	contend func(name string, call func() error) *contender, baseline *contender,
) (rows []row) {
	queue := keep(b, must(b.device.NewQueue()))
	queued := func(ctx context.Context) error { return queue.Submit(command()).Wait(ctx) }
	add := func(variant string, call func(context.Context) error, ctx context.Context) {
		rows = append(rows, row{variant: variant, gocl: contend(variant, func() error { return call(ctx) }), plain: baseline})
	}
	add(name, direct, context.Background())
	add(name+" cancellable", direct, b.cancellable)
	add(name+" queued", queued, context.Background())
	add(name+" queued cancellable", queued, b.cancellable)
	return rows
}

// plainJob is a job on the raw API.
type plainJob struct {
	job
	device   *plain.Device
	kernel   *plain.Kernel
	memories []*plain.Memory
	target   *plain.Memory
	zeros    []byte
}

func (b *bench) newPlainJob(kernel string, j job) *plainJob {
	p := &plainJob{job: j, device: b.plain}
	allocate := func(o operand, size int) *plain.Memory {
		if img, ok := o.value.(*image.RGBA); ok {
			return b.plain.NewImage(img.Rect.Dx(), img.Rect.Dy())
		}
		return b.plain.NewBuffer(size)
	}
	p.target = allocate(j.result, j.executeBytes())
	p.kernel = b.baseline.Kernel(kernel, j.args(func(o operand) any {
		p.memories = append(p.memories, allocate(o, len(o.bytes)))
		return p.memories[len(p.memories)-1]
	}, p.target)...)
	if j.accumulates {
		p.zeros = make([]byte, len(j.result.bytes))
	}
	return p
}

// executeBytes is the size of Execute's result, which has an element for each work-item.
func (j job) executeBytes() int { return 4 * product(j.items) }

func (p *plainJob) roundTrip(out []byte) error {
	for i, input := range p.inputs {
		p.memories[i].Write(input.bytes)
	}
	if p.accumulates {
		p.target.Write(p.zeros)
	}
	p.kernel.Launch(p.items, p.group)
	p.target.Read(out)
	return p.device.Err()
}

func (p *plainJob) launch(times int) error {
	for range times {
		p.kernel.Launch(p.items, p.group)
	}
	p.device.Finish()
	return p.device.Err()
}

// launchRows runs a job by every route. Each must give the bytes that the raw API gives.
func (b *bench) launchRows(name string, j job) []row {
	raw, kernel, grid, out := b.newPlainJob(name, j), b.kernel(name), j.grid(), j.result.bytes
	want := make([]byte, len(out))
	check(raw.roundTrip(want))
	if slices.Max(want) == 0 {
		check(errWrongResult)
	}
	onHost := func(o operand) any { return o.value }
	launches := func(variant string, args []any, contend func(string, func() error) *contender, baseline *contender) []row {
		return b.routes(variant,
			func(ctx context.Context) error { return kernel.Run(ctx, grid, args...) },
			func() gocl.Command { return kernel.Call(grid, args...) }, contend, baseline)
	}

	returning := func(name string, call func() ([]byte, error)) *contender {
		var got []byte
		return calling(name,
			func() (err error) { got, err = call(); return err },
			func() error { return verifyBytes(want, got[:min(len(got), len(want))]) })
	}
	executeArgs := j.args(onHost, grid)
	rows := []row{{
		variant: "Execute",
		gocl:    returning("Execute", func() ([]byte, error) { return j.result.execute(name, executeArgs) }),
		plain: returning("plain", func() ([]byte, error) {
			fresh := make([]byte, j.executeBytes())
			return fresh, raw.roundTrip(fresh)
		}),
	}}

	result := j.result.out
	if j.accumulates {
		result = j.result.value
	}
	into := func(name string, call func() error) *contender {
		return returning(name, func() ([]byte, error) { clear(out[:len(raw.zeros)]); return out, call() })
	}
	plainInto := into("plain", func() error { return raw.roundTrip(out) })
	rows = append(rows, launches("Run", j.args(onHost, result), into, plainInto)...)
	fromC := keep(b, must(b.c.NewLaunch(wideSource, name, j.items, j.group, j.args(onHost, j.result.value), j.accumulates)))
	rows = append(rows, row{variant: "C", gocl: into("C", fromC.Run), plain: plainInto})

	target := j.result.upload(b)
	resident := func(name string, call func() error) *contender {
		return calling(name, call, func() error {
			clear(out)
			check(b.device.Do(context.Background(), gocl.Copy(target, j.result.value)))
			check(call())
			check(b.device.Do(context.Background(), gocl.Copy(j.result.value, target)))
			return verifyBytes(want, out)
		})
	}
	args := j.args(func(o operand) any { return o.upload(b) }, target)
	rows = append(rows, launches("buffers", args, resident, calling("plain", func() error { return raw.launch(1) }, b.plain.Err))...)
	if !j.accumulates && len(out) <= largestChained {
		rows = append(rows, b.chainRows(kernel.Call(grid, args...), resident, raw)...)
	}
	return rows
}

// A chain is so many launches with one wait at its end. Past that size of result, it says nothing new.
const (
	chainLength    = 16
	largestChained = 256 << 10
)

func (b *bench) chainRows(launch gocl.Command, contend func(string, func() error) *contender, raw *plainJob) []row {
	ctx, chain, queue := context.Background(), slices.Repeat([]gocl.Command{launch}, chainLength), keep(b, must(b.device.NewQueue()))
	baseline := calling("plain", func() error { return raw.launch(chainLength) }, b.plain.Err)
	queued := func() error {
		var last *gocl.Event
		for _, command := range chain {
			last = queue.Submit(command)
		}
		return last.Wait(ctx)
	}
	return []row{
		{variant: "chain", gocl: contend("chain", func() error { return b.device.Do(ctx, chain...) }), plain: baseline},
		{variant: "chain queued", gocl: contend("chain queued", queued), plain: baseline},
	}
}
