package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/gocl/gocl/gocl/algo"
)

// The inputs of algo's rows are a hash of the index. The device and Python make them where they are needed, and
// Go can judge any element of a result without holding them.

type element interface{ uint32 | uint64 | float32 }

func isFloat[T element]() bool { return T(1)/2 != 0 }

// noise is an element of the first input (0) or the second (1): a float in [-0.5, 0.5), or any integer.
func noise[T element](stream, i int) T {
	bits := scrambled(uint32(stream<<29+i), 3)
	if isFloat[T]() {
		return T(float32(bits>>8)/(1<<24) - 0.5)
	}
	return T(uint64(bits) * 0x9e3779b97f4a7c15)
}

func noiseOfX[T element](i int) T { return noise[T](0, i) }

func fillWithNoise[T element](dst algo.Array[T], stream int) {
	bits := "((uint)i + start)"
	for range 3 {
		bits = fmt.Sprintf("((%s ^ %[1]s >> 15) * 0x2c1b3c6du + 1u)", bits)
	}
	expr := either(isFloat[T](), "("+bits+" >> 8) * 0x1p-24f - 0.5f", bits+" * 0x9e3779b97f4a7c15ul")
	check(algo.Map(background, dst, expr, algo.Vars{"start": uint32(stream << 29)}))
}

// judge checks the last element of a result, and as many others as it can in a short time.
func (p *problem) judge(read func(positions []int) []float64) {
	const judges, each = 4, 64
	size := product(p.shape)
	positions := []int{size - 1}
	for range min(size, judges*each) - 1 {
		positions = append(positions, rand.IntN(size))
	}
	got, start := read(positions), time.Now()
	concurrently(judges, func(first int) {
		for i := first; i < len(positions) && (i == first || time.Since(start) < 10*time.Millisecond); i += judges {
			if !p.right(positions[i], got[i]) {
				panic(fmt.Sprintf("element %d of the result is wrong: %v", positions[i], got[i]))
			}
		}
	})
}

func sums[T algo.Number](n int, term func(i int) T) (sum, squares float64) {
	for i := range n {
		t := float64(term(i))
		sum, squares = sum+t, squares+t*t
	}
	return sum, squares
}

// isSum allows floats the rounding of any order of addition. Integers wrap around.
func isSum[T element](got float64, n int, term func(i int) T) bool {
	if isFloat[T]() {
		sum, squares := sums(n, term)
		return math.Abs(got-sum) <= 1e-3*math.Sqrt(squares)
	}
	var sum T
	for i := range n {
		sum += term(i)
	}
	return got == float64(sum)
}

// hasRank says whether got would be at that place if the n values were sorted.
func hasRank[T element](got float64, rank, n int, value func(i int) T) bool {
	below, upTo := 0, 0
	for i := range n {
		v := float64(value(i))
		below, upTo = below+either(v < got, 1, 0), upTo+either(v <= got, 1, 0)
	}
	return below <= rank && rank < upTo
}

// indexHasRank is hasRank for the value that got is the index of.
func indexHasRank[T element](got float64, rank, n int, value func(i int) T) bool {
	return got >= 0 && int(got) < n && hasRank(float64(value(int(got))), rank, n, value)
}
