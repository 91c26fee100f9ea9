package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/samber/lo"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

// A flatCase is an algorithm on one array, x.
type flatCase[T element] struct {
	name, title string
	length      int
	setUp       func(p *problem, x array[T])
}

func (c flatCase[T]) pose(b *bench, onHost bool) *problem {
	p := &problem{bench: b, onHost: onHost}
	c.setUp(p, p.input[T](c.length))
	return p
}

func (a array[T]) copyOf(src array[T]) gocl.Command {
	if a.buffer == nil {
		return algo.MapCommand(a.flat, "x", algo.Vars{"x": src.flat})
	}
	return gocl.Copy(a.buffer, src.buffer)
}

func sumCase[T element](n int) flatCase[T] {
	return flatCase[T]{"sum", "Sum", n, func(p *problem, x array[T]) {
		sum := p.number[T]()
		p.solve("x.sum()", "x.sum().item()", func() (err error) { *sum, err = algo.Sum(background, x.flat); return err },
			func(_ int, got float64) bool { return isSum(got, n, noiseOfX[T]) })
		p.inGo = func() { *sum = lo.Sum(x.slice) }
	}}
}

// flatCases are the algorithms on n elements.
func flatCases[T element](n int) []flatCase[T] {
	var zero T
	ctx, value := background, noiseOfX[T]
	cases := []flatCase[T]{{"copy", "A copy", n, func(p *problem, x array[T]) {
		out := p.output[T](n)
		p.solve("np.copyto(out, x)", "out.copy_(x)", func() error { return p.device.Do(ctx, out.copyOf(x)) },
			func(at int, got float64) bool { return got == float64(value(at)) })
		p.inGo = func() { copy(out.slice, x.slice) }
	}}, {"map", "Map", n, func(p *problem, x array[T]) {
		out := p.output[T](n)
		p.solve("np.add(np.multiply(x, 3, out=out), 1, out=out)", "torch.add(1, x, alpha=3)",
			func() error { return algo.Map(ctx, out.flat, "x*3 + 1", algo.Vars{"x": x.flat}) },
			func(at int, got float64) bool { return math.Abs(got-float64(value(at)*3+1)) < 1e-6 })
		p.inGo = func() {
			for i, v := range x.slice {
				out.slice[i] = v*3 + 1
			}
		}
	}}, sumCase[T](n), {"max-index", "MaxIndex", n, func(p *problem, x array[T]) {
		index := p.number[int]()
		p.solve("x.argmax()", "x.argmax().item()", func() (err error) { *index, err = algo.MaxIndex(ctx, x.flat); return err },
			func(_ int, got float64) bool { return indexHasRank(got, n-1, n, value) })
		p.inGo = func() { *index = slices.Index(x.slice, slices.Max(x.slice)) }
	}}, {"scan", "Scan", n, func(p *problem, x array[T]) {
		out := p.output[T](n)
		p.solve("np.cumsum(x, out=out)", "x.cumsum(0)", func() error { return algo.Scan(ctx, out.flat, x.flat, algo.Plus) },
			func(at int, got float64) bool { return isSum(got, at+1, value) })
		p.inGo = func() {
			var sum T
			for i, v := range x.slice {
				sum += v
				out.slice[i] = sum
			}
		}
	}}, {"filter", "Filter, half kept", n, func(p *problem, x array[T]) {
		out, middle := p.output[T](n), either(isFloat[T](), 0, (zero-1)/2)
		p.shape = []int{max(n*2/5-4, 1)}
		p.solve("np.compress(x < 0, x)", "x[x < 0]", func() error {
			_, err := algo.Filter(ctx, out.flat, x.flat, "x < middle", algo.Vars{"middle": middle})
			return err
		}, func(at int, got float64) bool {
			i := -1
			for kept := 0; kept <= at; kept += either(value(i) < middle, 1, 0) {
				i++
			}
			return got == float64(value(i))
		})
		p.inGo = func() {
			kept := out.slice[:0]
			for _, v := range x.slice {
				if v < middle {
					kept = append(kept, v)
				}
			}
		}
	}}, {"histogram", "Histogram, 1,000 bins", n, func(p *problem, x array[T]) {
		const bins = 1000
		out, low, scale := p.output[uint32](bins), either(isFloat[T](), float32(-0.5), 0), bins/either(isFloat[T](), 1, float32(zero-1))
		bin := func(v T) int { return int((float32(v) - low) * scale) }
		p.solve("np.bincount(((x + 0.5) * 1000).astype(np.intp), minlength=1000)", "x.histc(1000, -0.5, 0.5)", func() error {
			return algo.Histogram(ctx, out.flat, x.flat, "(x - low) * scale", algo.Vars{"low": low, "scale": scale})
		}, func(at int, got float64) bool {
			return isSum(got, n, func(i int) uint32 { return either[uint32](bin(value(i)) == at, 1, 0) })
		})
		p.inGo = func() {
			var counts [bins + 1]uint32
			for _, v := range x.slice {
				counts[bin(v)]++
			}
			copy(out.slice, counts[:])
		}
	}}, {"sort", "A copy and Sort", n, func(p *problem, x array[T]) {
		out := p.output[T](n)
		p.solve("np.copyto(out, x) or out.sort()", "x.sort().values",
			func() error { return p.device.Do(ctx, out.copyOf(x), algo.SortCommand(out.flat)) },
			func(at int, got float64) bool { return hasRank(got, at, n, value) })
		p.inGo = func() { copy(out.slice, x.slice); slices.Sort(out.slice) }
	}}, {"sort-by-key", "A copy and SortByKey", n, func(p *problem, x array[T]) {
		keys, out := p.newArray[T](n), p.output[uint32](n)
		p.solve(either(n > 16*mi, "", "x.argsort()"), "x.sort(stable=True).indices",
			func() error { return p.device.Do(ctx, keys.copyOf(x), algo.SortByKeyCommand(keys.flat, out.flat)) },
			func(at int, got float64) bool { return indexHasRank(got, at, n, value) })
		p.inGo = func() { sortIndices(out.slice, x.slice) }
	}}, {"uniform", "Uniform", n, func(p *problem, _ array[T]) {
		out := p.output[T](n)
		p.solve("random.random(dtype=np.float32, out=out)", "out.uniform_()", func() error { return algo.Uniform(ctx, out.flat, 1) },
			func(at int, got float64) bool { return either(isFloat[T](), 0 <= got && got < 1, got != float64(at)) })
		p.inGo = func() {
			source := rand.NewPCG(1, 2)
			for i := range out.slice {
				out.slice[i] = T(source.Uint64())
			}
		}
	}}, {"normal", "Normal", n, func(p *problem, _ array[T]) {
		out := p.output[float32](n)
		p.solve("random.standard_normal(dtype=np.float32, out=out)", "out.normal_()", func() error { return algo.Normal(ctx, out.flat, 1) },
			func(at int, got float64) bool { return math.Abs(got) < 7 && got != float64(at) })
	}}}
	return either(isFloat[T](), cases, cases[:len(cases)-1]) // no integer is normal
}

// sortIndices breaks ties by position, which is several times faster than slices.SortStableFunc.
func sortIndices[T element](indices []uint32, keys []T) {
	type pair struct {
		key   T
		index uint32
	}
	pairs := lo.Map(keys, func(key T, i int) pair { return pair{key, uint32(i)} })
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.index, b.index)) })
	for i, p := range pairs {
		indices[i] = p.index
	}
}
