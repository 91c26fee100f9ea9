package main

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

type element interface{ uint32 | uint64 | float32 }

// arrays are what a case works on, as buffers or as slices.
type arrays[T element] struct{ in, out, values algo.Array[T] }

// A benchCase is one algorithm in gocl and on one core in plain Go. Both return their result if it is no array.
type benchCase[T element] struct {
	name    string
	gocl    func(a arrays[T]) (float64, error)
	plain   func(in, out, values []T) float64
	inPlace bool // out is set to in before each run
	noBoost bool
	random  bool // the two give different numbers
}

// top is the upper end of the inputs' range.
func top[T element]() T {
	var zero T
	return max(zero-1, 1)
}

func cases[T element](ctx context.Context) []benchCase[T] {
	half, binWidth := top[T]()/2, top[T]()/256
	return []benchCase[T]{
		{name: "copy", gocl: func(a arrays[T]) (float64, error) {
			if buffer, ok := a.in.(*gocl.Buffer[T]); ok {
				return 0, buffer.CopyTo(ctx, a.out.(*gocl.Buffer[T]))
			}
			return 0, algo.Map(ctx, a.out, "x", algo.Vars{"x": a.in})
		}, plain: func(in, out, _ []T) float64 {
			copy(out, in)
			return 0
		}},
		{name: "map", gocl: func(a arrays[T]) (float64, error) {
			return 0, algo.Map(ctx, a.out, "x*3 + 1", algo.Vars{"x": a.in})
		}, plain: func(in, out, _ []T) float64 {
			for i, x := range in {
				out[i] = x*3 + 1
			}
			return 0
		}},
		{name: "reduce", gocl: func(a arrays[T]) (float64, error) {
			sum, err := algo.Sum(ctx, a.in)
			return float64(sum), err
		}, plain: func(in, _, _ []T) float64 { return plainSum(in) }},
		{name: "min-index", gocl: func(a arrays[T]) (float64, error) {
			index, err := algo.MinIndex(ctx, a.in)
			return float64(index), err
		}, plain: func(in, _, _ []T) float64 { return float64(slices.Index(in, slices.Min(in))) }},
		{name: "scan", gocl: func(a arrays[T]) (float64, error) {
			return 0, algo.Scan(ctx, a.out, a.in, algo.Plus)
		}, plain: func(in, out, _ []T) float64 { return plainScan(in, out) }},
		{name: "filter", gocl: func(a arrays[T]) (float64, error) {
			kept, err := algo.Filter(ctx, a.out, a.in, "x < limit", algo.Vars{"limit": half})
			return float64(kept), err
		}, plain: func(in, out, _ []T) float64 {
			out = out[:0]
			for _, x := range in {
				if x < half {
					out = append(out, x)
				}
			}
			return float64(len(out))
		}},
		{name: "histogram", noBoost: true, gocl: func(a arrays[T]) (float64, error) {
			counts := make([]uint32, 256)
			err := algo.Histogram(ctx, algo.Slice(counts), a.in, "x / width", algo.Vars{"width": binWidth})
			return float64(counts[0]), err
		}, plain: func(in, _, _ []T) float64 {
			var counts [257]uint32
			for _, x := range in {
				counts[int(x/binWidth)]++
			}
			return float64(counts[0])
		}},
		{name: "sort", inPlace: true, gocl: func(a arrays[T]) (float64, error) {
			return 0, algo.Sort(ctx, a.out)
		}, plain: func(_, out, _ []T) float64 {
			slices.Sort(out)
			return 0
		}},
		{name: "sort-by-key", inPlace: true, gocl: func(a arrays[T]) (float64, error) {
			return 0, algo.SortByKey(ctx, a.out, a.values)
		}, plain: func(_, out, values []T) float64 { return plainSortByKey(out, values) }},
		{name: "uniform", noBoost: true, random: true, gocl: func(a arrays[T]) (float64, error) {
			return 0, algo.Uniform(ctx, a.out, 1)
		}, plain: func(_, out, _ []T) float64 { return plainUniform(out) }},
	}
}

// Floats are added in float64, since a loop in float32 is too far off to check anything against.
func plainSum[T element](in []T) float64 {
	if floats, ok := any(in).([]float32); ok {
		sum := 0.0
		for _, x := range floats {
			sum += float64(x)
		}
		return sum
	}
	var sum T
	for _, x := range in {
		sum += x
	}
	return float64(sum)
}

func plainScan[T element](in, out []T) float64 {
	if floats, ok := any(in).([]float32); ok {
		sum := 0.0
		for i, x := range floats {
			sum += float64(x)
			out[i] = T(sum)
		}
		return 0
	}
	var sum T
	for i, x := range in {
		sum += x
		out[i] = sum
	}
	return 0
}

// plainSortByKey breaks ties by position, which is several times faster than slices.SortStableFunc.
func plainSortByKey[T element](keys, values []T) float64 {
	type pair struct {
		key, value T
		position   int
	}
	pairs := make([]pair, len(keys))
	for i := range pairs {
		pairs[i] = pair{keys[i], values[i], i}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(cmp.Compare(a.key, b.key), a.position-b.position) })
	for i, p := range pairs {
		keys[i], values[i] = p.key, p.value
	}
	return 0
}

func plainUniform[T element](out []T) float64 {
	source := rand.NewPCG(1, 2)
	if floats, ok := any(out).([]float32); ok {
		for i := range floats {
			floats[i] = float32(source.Uint64()>>40) / (1 << 24)
		}
		return 0
	}
	for i := range out {
		out[i] = T(source.Uint64())
	}
	return 0
}
