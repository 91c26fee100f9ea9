package main

import (
	"math"
	"os"
	"regexp"
	"runtime/debug"
	"strconv"

	"github.com/gocl/gocl/gocl"
)

// growthTrials has each operation at its usual size, and then at ten times that.
func growthTrials() (trials []trial) {
	add := func(name, title string, setUp func(b *bench, times int) *contender) {
		for _, times := range []int{1, 10} {
			trials = append(trials, trial{
				name: name + either(times > 1, "/x10", ""), title: title + either(times > 1, ", ten times the size", ""),
				setUp: func(b *bench) []row {
					c := setUp(b, times)
					c.sample(4) // until Go's heap has pages to use again
					return []row{{gocl: c, grownFrom: name}}
				},
			})
		}
	}
	squares := func(name, title string, square func(b *bench, n int) squarer) {
		add(name, title+", 64 Mi floats", func(b *bench, times int) *contender {
			n := b.scaled(64*mi) * times
			return squaring("gocl", square(b, n), randomFloats(n))
		})
	}
	squares("execute", "Execute", func(*bench, int) squarer { return inMain("square").execute })
	squares("cancellable", "Run, cancellable", func(b *bench, n int) squarer {
		return running(cancellable, b.kernel("square"), randomFloats(n))
	})
	squares("queue", "Write, launch and read on a queue", (*bench).throughAQueue)
	add("image", "ExecuteImage, 3840×2160", func(b *bench, times int) *contender {
		side := func(usual int) int { return int(float64(b.scaled(usual)) * math.Sqrt(float64(times))) }
		return inverting("gocl", executeImage, randomRGBA(side(3840), side(2160)))
	})
	return trials
}

func (b *bench) throughAQueue(n int) squarer {
	queue, kernel, out := keep(b, must(b.device.NewQueue())), b.kernel("square"), randomFloats(n)
	src, dst := keep(b, must(gocl.BufferOf(b.device, out))), keep(b, must(gocl.BufferOf(b.device, out)))
	return func(in []float32) []float32 {
		queue.Submit(gocl.Copy(src, in))
		queue.Submit(kernel.Call(gocl.Over(n), src, dst))
		check(queue.Submit(gocl.Copy(out, dst)).Wait(background))
		return out
	}
}

// peakMemory is the most host memory that a call takes beyond its arguments and the pool.
func peakMemory(c *contender) float64 {
	peak := func() float64 {
		kibibytes := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(must(os.ReadFile("/proc/self/status")))[1]
		return ki * must(strconv.ParseFloat(string(kibibytes), 64))
	}
	debug.FreeOSMemory()
	check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // resets the peak
	before := peak()
	c.sample(1)
	return peak() - before
}
