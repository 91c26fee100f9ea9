package main

import (
	"context"
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// onBuffers squares data that is on the device already.
func (b *bench) onBuffers(name string, in []float32) *contender {
	return b.onBuffersBy(name, in, func(kernel *gocl.Kernel, src, dst *gocl.Buffer[float32]) func() error {
		return func() error { return kernel.Run(context.Background(), gocl.Over(len(in)), src, dst) }
	})
}

func (b *bench) onBuffersBy(name string, in []float32, call func(kernel *gocl.Kernel, src, dst *gocl.Buffer[float32]) func() error) *contender {
	src, dst := keep(b, must(gocl.BufferOf(b.device, in))), keep(b, must(gocl.NewBuffer[float32](b.device, len(in))))
	return calling(name, call(b.kernel("square"), src, dst),
		func() error {
			out := make([]float32, len(in))
			if err := dst.Read(context.Background(), out); err != nil {
				return err
			}
			return verifySquares(in, out)
		})
}

// plainOnBuffers is so many raw enqueues, and a wait.
func (b *bench) plainOnBuffers(in []float32, launches int) *contender {
	src, dst := b.plain.NewBuffer(4*len(in)), b.plain.NewBuffer(4*len(in))
	src.Write(plain.Bytes(in))
	kernel, items := b.baseline.Kernel("square", src, dst), []int{len(in)}
	return calling("plain",
		func() error {
			for range launches {
				kernel.Launch(items, nil)
			}
			b.plain.Finish()
			return b.plain.Err()
		},
		func() error {
			out := make([]float32, len(in))
			dst.Read(plain.Bytes(out))
			return verifySquares(in, out)
		})
}

func (b *bench) buffersRow(in []float32) row {
	return row{gocl: b.onBuffers("gocl", in), plain: b.plainOnBuffers(in, 1), pyopencl: b.inPython("buffers", len(in))}
}

func runOnBuffers(b *bench) []row { return []row{b.buffersRow(randomFloats(ki))} }

func primeLength(b *bench) []row {
	in := randomFloats(b.scaled(1 << 24))
	r := b.buffersRow(in[:len(in)-3])
	r.references = []*contender{b.onBuffers("2^24", in)}
	return []row{r}
}

func longChain(queued bool) func(*bench) []row {
	return func(b *bench) []row {
		in, launches, queue := randomFloats(768), b.scaled(1000), keep(b, must(b.device.NewQueue()))
		chain := func(kernel *gocl.Kernel, src, dst *gocl.Buffer[float32]) func() error {
			steps := slices.Repeat([]gocl.Command{kernel.Call(gocl.Over(len(in)), src, dst)}, launches)
			if !queued {
				return func() error { return b.device.Do(context.Background(), steps...) }
			}
			return func() error {
				for _, step := range steps {
					queue.Submit(step)
				}
				return queue.Finish(context.Background())
			}
		}
		return []row{{gocl: b.onBuffersBy("gocl", in, chain), plain: b.plainOnBuffers(in, launches)}}
	}
}
