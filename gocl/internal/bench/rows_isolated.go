package main

import (
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/gocl/gocl/gocl"
)

// isolated gives rows that need the benchmark's program on an isolated device, or none where there is no such thing.
func isolated(setUp func(b *bench, device *gocl.Device, program *gocl.Program) row) func(*bench) []row {
	return func(b *bench) []row {
		info := b.device.Info()
		device, err := gocl.Open(gocl.Isolated(), gocl.WithIndex(info.Platform, info.Index))
		if errors.Is(err, gocl.ErrUnsupported) {
			return nil
		}
		keep(b, must(device, err))
		return []row{setUp(b, device, keep(b, must(device.Build(context.Background(), b.source))))}
	}
}

func isolatedRun(n int) func(*bench) []row {
	return isolated(func(b *bench, _ *gocl.Device, program *gocl.Program) row {
		in := randomFloats(b.scaled(n))
		run := func(name string, kernel *gocl.Kernel) *contender {
			return squaring(name, running(context.Background(), kernel, make([]float32, len(in))), always(in))
		}
		return row{
			gocl:       run("gocl", keep(b, must(program.Kernel("square")))),
			plain:      b.plainInto(in, make([]float32, len(in))),
			references: []*contender{run("in process", b.kernel("square"))},
		}
	})
}

func isolatedImage(b *bench, _ *gocl.Device, program *gocl.Program) row {
	in := randomRGBA(max(b.scaled(3840), 64), b.scaled(2160))
	size := in.Bounds().Size()
	run := func(name string, kernel *gocl.Kernel) *contender {
		out := image.NewRGBA(in.Bounds())
		return inverting(name, in, func(in image.Image) (*image.RGBA, error) {
			return out, kernel.Run(context.Background(), gocl.Over(size.X, size.Y), in, out)
		})
	}
	roundTrip, out := b.imageRoundTrip(size.X, size.Y), image.NewRGBA(in.Bounds())
	return row{
		gocl:       run("gocl", keep(b, must(program.Kernel("invert")))),
		plain:      inverting("plain", in, func(image.Image) (*image.RGBA, error) { return roundTrip(in, out) }),
		references: []*contender{run("in process", b.kernel("invert"))},
	}
}

// recovery times a call that crashes the worker, and the next call.
func recovery(b *bench, device *gocl.Device, program *gocl.Program) row {
	ctx := context.Background()
	poke := keep(b, must(device.BuildKernel(ctx, "kernel void poke(volatile global int* x, long at) { x[at] = 1; }", "poke")))
	check(poke.Run(ctx, gocl.Task(), []int32{0}, 0)) // one that has never worked would be refused
	square := running(ctx, keep(b, must(program.Kernel("square"))), make([]float32, 4))
	return row{gocl: squaring("gocl", func(in []float32) ([]float32, error) {
		if err := poke.Run(ctx, gocl.Task(), []int32{0}, int64(1)<<44); !errors.Is(err, gocl.ErrDeviceLost) {
			return nil, errors.Join(err, fmt.Errorf("%s did not crash", poke.Name()))
		}
		return square(in)
	}, always(randomFloats(4)))}
}
