package main

import (
	"errors"
	"fmt"
	"image"

	"github.com/gocl/gocl/gocl"
)

type kernelBuilder func(source, name string) *gocl.Kernel

// isolated gives rows that need kernels on an isolated device, or none where there is no such thing.
func isolated(setUp func(*bench, kernelBuilder) []row) func(*bench) []row {
	return func(b *bench) []row {
		info := b.device.Info()
		device, err := gocl.Open(gocl.Isolated(), gocl.WithIndex(info.Platform, info.Index))
		if errors.Is(err, gocl.ErrUnsupported) {
			return nil
		}
		keep(b, must(device, err))
		return setUp(b, func(source, name string) *gocl.Kernel {
			return keep(b, must(device.BuildKernel(background, source, name)))
		})
	}
}

func isolatedRun(n int) func(*bench) []row {
	return isolated(func(b *bench, build kernelBuilder) []row {
		return b.runBeside(background, build(b.source, "square"), "in process", n)
	})
}

func isolatedImage(b *bench, build kernelBuilder) []row {
	in, out := randomRGBA(b.frameSize()), randomRGBA(b.frameSize())
	run := func(name string, kernel *gocl.Kernel) *contender {
		return inverting(name, func(in image.Image) *image.RGBA {
			check(kernel.Run(background, gocl.Over(out.Rect.Dx(), out.Rect.Dy()), in, out))
			return out
		}, in)
	}
	return versus(run("gocl", build(b.source, "invert")), b.plainInverting(in, func() *image.RGBA { return out })).
		beside(run("in process", b.kernel("invert")))
}

// recovery times a call that crashes the worker, and the next call.
func recovery(b *bench, build kernelBuilder) []row {
	poke := build("kernel void poke(volatile global int* x, long at) { x[at] = 1; }", "poke")
	check(poke.Run(background, gocl.Task(), []int32{0}, 0)) // one that has never worked would be refused
	square := running(background, build(b.source, "square"), make([]float32, 4))
	return []row{versus(squaring("gocl", func(in []float32) []float32 {
		if err := poke.Run(background, gocl.Task(), []int32{0}, int64(1)<<44); !errors.Is(err, gocl.ErrDeviceLost) {
			panic(fmt.Sprint("poke did not crash: ", err))
		}
		return square(in)
	}, randomFloats(4)))}
}
