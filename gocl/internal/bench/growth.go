package main

import (
	"context"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"regexp"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/gocl/gocl/gocl"
)

// A grower sets an operation up at so many times its usual size.
type grower struct {
	title string
	setUp func(b *bench, times int) *contender
}

func growers() []grower {
	squares := func(square func(b *bench, n int) squarer) func(*bench, int) *contender {
		return func(b *bench, times int) *contender {
			n := b.scaled(64*mi) * times
			return squaring("gocl", square(b, n), always(randomFloats(n)))
		}
	}
	return []grower{
		{"Execute, 64 Mi floats", squares(func(b *bench, _ int) squarer { return executing(b.source, "square") })},
		{"Run, cancellable, 64 Mi floats", squares(func(b *bench, n int) squarer {
			return running(b.cancellable, b.kernel("square"), randomFloats(n))
		})},
		{"Write, launch and read on a queue, 64 Mi floats", squares((*bench).throughAQueue)},
		{"ExecuteImage, 3840×2160", func(b *bench, times int) *contender {
			side := func(usual int) int { return int(float64(b.scaled(usual)) * math.Sqrt(float64(times))) }
			return inverting("gocl", randomRGBA(side(3840), side(2160)), func(in image.Image) (*image.RGBA, error) {
				return gocl.ExecuteImage(b.source, "invert", gocl.Best, gocl.Best, in)
			})
		}},
	}
}

func (b *bench) throughAQueue(n int) squarer {
	queue, kernel, out := keep(b, must(b.device.NewQueue())), b.kernel("square"), randomFloats(n)
	src, dst := keep(b, must(gocl.BufferOf(b.device, out))), keep(b, must(gocl.BufferOf(b.device, out)))
	return func(in []float32) ([]float32, error) {
		queue.Submit(gocl.Copy(src, in))
		queue.Submit(kernel.Call(gocl.Over(n), src, dst))
		return out, queue.Submit(gocl.Copy(out, dst)).Wait(context.Background())
	}
}

// printGrowth compares each operation at its usual size and at ten times that.
func (b *bench) printGrowth(w io.Writer, budget time.Duration) {
	fmt.Fprint(w, "\n| Case | time | at ten times the size | ratio | host memory | at ten times the size |\n| --- | --: | --: | --: | --: | --: |\n")
	for _, g := range growers() {
		usual, usualBytes := b.grow(g, 1, budget)
		large, largeBytes := b.grow(g, 10, budget)
		fmt.Fprintf(w, "| %s | %s | %s | %.1f× | %s | %s |\n",
			g.title, formatSeconds(usual), formatSeconds(large), large/usual, formatBytes(usualBytes), formatBytes(largeBytes))
	}
}

// grow gives the time of a call, and the most memory that one takes beyond its arguments and the pool.
func (b *bench) grow(g grower, times int, budget time.Duration) (seconds, bytes float64) {
	defer b.cleanUp()
	c := g.setUp(b, times)
	must(c.sample(4)) // until Go's heap has pages to use again
	check(measure([]*contender{c}, budget))
	debug.FreeOSMemory()
	check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // resets the peak
	before := peakResident()
	must(c.sample(1))
	return c.seconds(), peakResident() - before
}

func peakResident() float64 {
	kibibytes := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(must(os.ReadFile("/proc/self/status")))[1]
	return ki * must(strconv.ParseFloat(string(kibibytes), 64))
}
