package main

import (
	"context"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// onBuffers squares data that is on the device already.
func (b *bench) onBuffers(name string, in []float32) *contender {
	ctx, kernel := context.Background(), b.kernel("square")
	src, dst := keep(b, must(gocl.BufferOf(b.device, in))), keep(b, must(gocl.NewBuffer[float32](b.device, len(in))))
	return calling(name,
		func() error { return kernel.Run(ctx, gocl.Over(len(in)), src, dst) },
		func() error {
			out := make([]float32, len(in))
			if err := dst.Read(ctx, out); err != nil {
				return err
			}
			return verifySquares(in, out)
		})
}

// plainOnBuffers is the raw enqueue and wait.
func (b *bench) plainOnBuffers(in []float32) *contender {
	src, dst := b.plain.NewBuffer(4*len(in)), b.plain.NewBuffer(4*len(in))
	src.Write(plain.Bytes(in))
	kernel, items := b.baseline.Kernel("square", src, dst), []int{len(in)}
	return calling("plain",
		func() error { kernel.Launch(items, nil); b.plain.Finish(); return b.plain.Err() },
		func() error {
			out := make([]float32, len(in))
			dst.Read(plain.Bytes(out))
			return verifySquares(in, out)
		})
}

func (b *bench) buffersRow(in []float32) row {
	return row{gocl: b.onBuffers("gocl", in), plain: b.plainOnBuffers(in), pyopencl: b.inPython("buffers", len(in))}
}

func runOnBuffers(b *bench) []row { return []row{b.buffersRow(randomFloats(ki))} }

func primeLength(b *bench) []row {
	in := randomFloats(b.scaled(1 << 24))
	r := b.buffersRow(in[:len(in)-3])
	r.references = []*contender{b.onBuffers("2^24", in)}
	return []row{r}
}
