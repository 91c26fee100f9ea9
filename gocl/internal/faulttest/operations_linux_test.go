package faulttest

import (
	"cmp"
	"context"
	"errors"
	"image"

	"github.com/gocl/gocl/gocl"
)

const (
	small  = 16
	staged = 1<<19 + 1 // several staging chunks, and a tail for the launch planner
)

// An operation uses one part of the API, closes what it makes and checks its result, which depends on k.
type operation struct {
	name string
	run  func(r rig, k int32) error
}

// quickOperations take microseconds, so that a soak can make a million.
var quickOperations = []operation{
	{"run", func(r rig, k int32) error { return addSlices(r, k, small) }},
	{"run with no deadline", func(r rig, k int32) error {
		r.ctx = context.Background()
		return addSlices(r, k, small)
	}},
	{"run on overlapping slices", func(r rig, k int32) error {
		s := ramp(0, small)
		return isRamp(r.add.Run(r.ctx, gocl.Over(small), s, k, s), s, k)
	}},
	{"structs and local memory", func(r rig, k int32) error {
		tallies := []struct {
			Count  int32
			Weight float32
		}{{Count: k}}
		err := r.tally.Run(r.ctx, gocl.Task(), tallies, gocl.Local[int32](1))
		return isRamp(err, []int32{tallies[0].Count}, k+1)
	}},
	{"buffers", func(r rig, k int32) error {
		return with(gocl.BufferOf(r.device, ramp(0, small)))(func(x *buffer) error {
			return with(gocl.NewBuffer[int32](r.device, small))(func(y *buffer) error {
				return holdsRamp(r, r.add.Run(r.ctx, gocl.Over(small), x, k, y), y, k)
			})
		})
	}},
	{"part of a buffer", func(r rig, k int32) error {
		return with(gocl.BufferOf(r.device, ramp(0, small+1)))(func(whole *buffer) error {
			return with(whole.Slice(1, small+1))(func(part *buffer) error {
				return holdsRamp(r, r.add.Run(r.ctx, gocl.Over(small), part, k, part), part, k+1)
			})
		})
	}},
	{"fill and copy", func(r rig, k int32) error {
		return with(gocl.NewBuffer[int32](r.device, 1))(func(x *buffer) error {
			return with(gocl.NewBuffer[int32](r.device, 1))(func(y *buffer) error {
				return holdsRamp(r, r.device.Do(r.ctx, gocl.Fill(x, k), gocl.Copy(y, x), gocl.Migrate(y, true)), y, k)
			})
		})
	}},
	{"map", func(r rig, k int32) error {
		return with(gocl.NewBuffer[int32](r.device, small))(func(b *buffer) error {
			return holdsRamp(r, b.Map(r.ctx, func(s []int32) error { copy(s, ramp(k, small)); return nil }), b, k)
		})
	}},
	{"SVM", func(r rig, k int32) error {
		if r.device.IsIsolated() { // which has none
			return addSlices(r, k, small)
		}
		return with(gocl.NewSVM[int32](r.device, small))(func(b *buffer) error {
			return holdsRamp(r, r.add.Run(r.ctx, gocl.Over(small), ramp(0, small), k, b), b, k)
		})
	}},
	{"pinned slice", func(r rig, k int32) error {
		s := make([]int32, small)
		return with(gocl.Pin(r.device, s))(func(*gocl.Pinned) error {
			return isRamp(r.add.Run(r.ctx, gocl.Over(small), ramp(0, small), k, gocl.Out(s)), s, k)
		})
	}},
	{"Go images", func(r rig, k int32) error {
		to := image.NewRGBA(image.Rect(0, 0, 4, 4))
		err := r.invert.Run(r.ctx, gocl.Over(4, 4), gray(k), to)
		return isRamp(err, []int32{255 - int32(to.Pix[0])}, k&255)
	}},
	{"image and sampler", func(r rig, k int32) error {
		return with(gocl.NewImage(r.device, gray(k)))(func(from *gocl.Image) error {
			red := make([]int32, 1)
			return isRamp(r.sample.Run(r.ctx, gocl.Task(), from, gocl.Sampler{Linear: true}, red), red, k&255)
		})
	}},
	{"queue", func(r rig, k int32) error { return pipeline(r, k) }},
	{"queue out of order", func(r rig, k int32) error { return pipeline(r, k, gocl.OutOfOrder()) }},
}

var slowOperations = []operation{
	{"large run", func(r rig, k int32) error { return addSlices(r, k, staged) }},
	{"saved binary", func(r rig, k int32) error {
		saved, err := r.program.Binary()
		if err != nil {
			return err
		}
		return with(r.device.BuildBinary(r.ctx, saved))(func(program *gocl.Program) error { return addWith(r, program, k) })
	}},
	{"sub-devices", func(r rig, _ int32) error {
		parts, err := r.device.Partition(1)
		for _, part := range parts {
			err = errors.Join(err, part.Close())
		}
		return err
	}},
}

// levelOneOperations use no rig.
var levelOneOperations = []operation{
	{"Execute", func(_ rig, k int32) error {
		got, err := gocl.ExecuteAs[int32](source, "add", gocl.Best, gocl.Best, ramp(0, small), k)
		return isRamp(err, got, k)
	}},
	{"ExecuteImage", func(_ rig, k int32) error {
		got, err := gocl.ExecuteImage(source, "invert", gocl.Best, gocl.Best, gray(k))
		if err != nil {
			return err
		}
		return isRamp(nil, []int32{255 - int32(got.Pix[0])}, k&255)
	}},
}

type buffer = gocl.Buffer[int32]

func addSlices(r rig, k int32, n int) error {
	y := make([]int32, n)
	return isRamp(r.add.Run(r.ctx, gocl.Over(n), ramp(0, n), k, y), y, k)
}

func addWith(r rig, program *gocl.Program, k int32) error {
	return with(program.Kernel("add"))(func(add *gocl.Kernel) error {
		r.add = add
		return addSlices(r, k, small)
	})
}

func holdsRamp(r rig, err error, b *buffer, first int32) error {
	if err != nil {
		return err
	}
	got := make([]int32, b.Len())
	return isRamp(b.Read(r.ctx, got), got, first)
}

func gray(k int32) *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, 4, 4))
	picture.Pix[0] = uint8(k)
	return picture
}

func pipeline(r rig, k int32, options ...gocl.QueueOption) error {
	return with(r.device.NewQueue(options...))(func(queue *gocl.Queue) error {
		return with(gocl.NewBuffer[int32](r.device, small))(func(b *buffer) error {
			got := make([]int32, small)
			gate, open := gocl.NewUserEvent()
			written := queue.Submit(gocl.Copy(b, ramp(0, small)), gate)
			added := queue.Submit(r.add.Call(gocl.Over(small), b, k, b), written)
			read := queue.Submit(gocl.Copy(got, b), added)
			open(nil)
			return isRamp(cmp.Or(read.Wait(r.ctx), added.Err(), written.Err()), got, k)
		})
	})
}
