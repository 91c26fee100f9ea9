package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

// A flatCase is an algorithm on one array. Its result is a number if it has no shape, else out, or extra.
type flatCase[T element] struct {
	name, title string
	problem
	extra int // the length of a result in uint32
	call  func(a *arrays[T])
	inGo  func(a *arrays[T]) // on one core, for integers
}

// flatCases are the algorithms on n elements.
func flatCases[T element](n int) []flatCase[T] {
	const bins = 1000
	ctx, x := background, func(i int) T { return noise[T](0, i) }
	var zero T
	middle, low := either(isFloat[T](), 0, (zero-1)/2), either(isFloat[T](), float32(-0.5), 0)
	scale := bins / either(isFloat[T](), 1, float32(zero-1))
	bin := func(x T) int { return int((float32(x) - low) * scale) }
	of := func(numPy, pyTorch string, right func(at int, got float64) bool, shape ...int) problem {
		return problem{inputs: [][]int{{n}}, shape: shape, numPy: numPy, pyTorch: pyTorch, right: right}
	}
	cases := []flatCase[T]{{
		"copy", "A copy", of("np.copyto(out, x)", "out.copy_(x)", func(at int, got float64) bool { return got == float64(x(at)) }, n), 0,
		func(a *arrays[T]) { a.afterCopy() },
		func(a *arrays[T]) { copy(a.hostOut, a.hostIn) },
	}, {
		"map", "Map", of("np.add(np.multiply(x, 3, out=out), 1, out=out)", "x * 3 + 1",
			func(at int, got float64) bool { return math.Abs(got-float64(x(at)*3+1)) < 1e-6 }, n), 0,
		func(a *arrays[T]) { check(algo.Map(ctx, a.out, "x*3 + 1", algo.Vars{"x": a.in})) },
		func(a *arrays[T]) {
			for i, x := range a.hostIn {
				a.hostOut[i] = x*3 + 1
			}
		},
	}, {
		"sum", "Sum", of("x.sum()", "x.sum().item()", func(_ int, got float64) bool { return isSum(got, n, x) }), 0,
		func(a *arrays[T]) { a.number = float64(must(algo.Sum(ctx, a.in))) },
		func(a *arrays[T]) {
			var sum T
			for _, x := range a.hostIn {
				sum += x
			}
			a.number = float64(sum)
		},
	}, {
		"max-index", "MaxIndex", of("x.argmax()", "x.argmax().item()", func(_ int, got float64) bool { return indexHasRank(got, n-1, n, x) }), 0,
		func(a *arrays[T]) { a.number = float64(must(algo.MaxIndex(ctx, a.in))) },
		func(a *arrays[T]) { a.number = float64(slices.Index(a.hostIn, slices.Max(a.hostIn))) },
	}, {
		"scan", "Scan", of("np.cumsum(x, out=out)", "x.cumsum(0)", func(at int, got float64) bool { return isSum(got, at+1, x) }, n), 0,
		func(a *arrays[T]) { check(algo.Scan(ctx, a.out, a.in, algo.Plus)) },
		func(a *arrays[T]) {
			var sum T
			for i, x := range a.hostIn {
				sum += x
				a.hostOut[i] = sum
			}
		},
	}, {
		"filter", "Filter, half kept", of("np.compress(x < 0, x)", "x[x < 0]", func(at int, got float64) bool {
			i := -1
			for kept := 0; kept <= at; kept += either(x(i) < middle, 1, 0) {
				i++
			}
			return got == float64(x(i))
		}, max(n*2/5-4, 1)), 0,
		func(a *arrays[T]) { must(algo.Filter(ctx, a.out, a.in, "x < middle", algo.Vars{"middle": middle})) },
		func(a *arrays[T]) {
			kept := a.hostOut[:0]
			for _, x := range a.hostIn {
				if x < middle {
					kept = append(kept, x)
				}
			}
		},
	}, {
		"histogram", "Histogram, 1,000 bins", of("np.bincount(((x + 0.5) * 1000).astype(np.intp), minlength=1000)", "x.histc(1000, -0.5, 0.5)",
			func(at int, got float64) bool {
				return isSum(got, n, func(i int) uint32 { return either[uint32](bin(x(i)) == at, 1, 0) })
			}, bins), bins,
		func(a *arrays[T]) {
			check(algo.Histogram(ctx, a.extra, a.in, "(x - low) * scale", algo.Vars{"low": low, "scale": scale}))
		},
		func(a *arrays[T]) {
			var counts [bins + 1]uint32
			for _, x := range a.hostIn {
				counts[bin(x)]++
			}
			copy(a.hostExtra, counts[:])
		},
	}, {
		"sort", "A copy and Sort", of("np.copyto(out, x) or out.sort()", "x.sort().values",
			func(at int, got float64) bool { return hasRank(got, at, n, x) }, n), 0,
		func(a *arrays[T]) { a.afterCopy(algo.SortCommand(a.out)) },
		func(a *arrays[T]) { copy(a.hostOut, a.hostIn); slices.Sort(a.hostOut) },
	}, {
		"sort-by-key", "A copy and SortByKey", of(either(n > 16*mi, "", "x.argsort()"), "x.sort(stable=True).indices",
			func(at int, got float64) bool { return indexHasRank(got, at, n, x) }, n), n,
		func(a *arrays[T]) { a.afterCopy(algo.SortByKeyCommand(a.out, a.extra)) },
		func(a *arrays[T]) { sortIndices(a.hostExtra, a.hostIn) },
	}, {
		"uniform", "Uniform", of("random.random(dtype=np.float32, out=out)", "out.uniform_()", func(at int, got float64) bool {
			return either(isFloat[T](), 0 <= got && got < 1, got != float64(at))
		}, n), 0,
		func(a *arrays[T]) { check(algo.Uniform(ctx, a.out, 1)) },
		func(a *arrays[T]) {
			source := rand.NewPCG(1, 2)
			for i := range a.hostOut {
				a.hostOut[i] = T(source.Uint64())
			}
		},
	}}
	if !isFloat[T]() {
		return cases
	}
	return append(cases, flatCase[T]{
		name: "normal", title: "Normal", problem: of("random.standard_normal(dtype=np.float32, out=out)", "out.normal_()",
			func(at int, got float64) bool { return math.Abs(got) < 7 && got != float64(at) }, n),
		call: func(a *arrays[T]) { check(algo.Normal(ctx, any(a.out).(*gocl.Buffer[float32]), 1)) },
	})
}

// sortIndices breaks ties by position, which is several times faster than slices.SortStableFunc.
func sortIndices[T element](indices []uint32, keys []T) {
	type pair struct {
		key   T
		index uint32
	}
	pairs := make([]pair, len(keys))
	for i, key := range keys {
		pairs[i] = pair{key, uint32(i)}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.index, b.index)) })
	for i, p := range pairs {
		indices[i] = p.index
	}
}
