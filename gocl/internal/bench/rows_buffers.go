package main

import (
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// onBuffers squares data that is on the device already: by Run, or else by what chain makes of the command.
func (b *bench) onBuffers(name string, in []float32, chain func(gocl.Command) func()) *contender {
	src, dst := keep(b, must(gocl.BufferOf(b.device, in))), keep(b, must(gocl.NewBuffer[float32](b.device, len(in))))
	kernel, out := b.kernel("square"), make([]float32, len(in))
	call := func() { check(kernel.Run(background, gocl.Over(len(in)), src, dst)) }
	if chain != nil {
		call = chain(kernel.Call(gocl.Over(len(in)), src, dst))
	}
	return calling(name, call, func() { check(dst.Read(background, out)); verifySquares(in, out) })
}

// plainOnBuffers is so many raw enqueues, and a wait.
func (b *bench) plainOnBuffers(in []float32, launches int) *contender {
	src, dst := b.plain.NewBuffer(4*len(in)), b.plain.NewBuffer(4*len(in))
	src.Write(plain.Bytes(in))
	kernel, items, out := b.baseline.Kernel("square", src, dst), []int{len(in)}, make([]float32, len(in))
	return calling("plain", func() { kernel.Repeat(launches, items, nil) }, func() { dst.Read(plain.Bytes(out)); verifySquares(in, out) })
}

func (b *bench) buffersRow(in []float32) row {
	return versus(b.onBuffers("gocl", in, nil), b.plainOnBuffers(in, 1), b.inPython("PyOpenCL", "buffers", b.source, len(in)))
}

func runOnBuffers(b *bench) []row { return []row{b.buffersRow(randomFloats(ki))} }

func primeLength(b *bench) []row {
	in := randomFloats(b.scaled(1 << 24))
	return b.buffersRow(in[:len(in)-3]).beside(b.onBuffers("2^24", in, nil))
}

// chain repeats a command, in one Do or on a queue, with one wait at the end.
func (b *bench) chain(command gocl.Command, length int, queued bool) func() {
	steps := slices.Repeat([]gocl.Command{command}, length)
	if !queued {
		return func() { check(b.device.Do(background, steps...)) }
	}
	queue := keep(b, must(b.device.NewQueue()))
	return func() {
		for _, step := range steps {
			queue.Submit(step)
		}
		check(queue.Finish(background))
	}
}

func longChain(queued bool) func(*bench) []row {
	return func(b *bench) []row {
		in, launches := randomFloats(768), b.scaled(1000)
		chain := func(launch gocl.Command) func() { return b.chain(launch, launches, queued) }
		return []row{versus(b.onBuffers("gocl", in, chain), b.plainOnBuffers(in, launches))}
	}
}
