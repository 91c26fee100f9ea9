package main

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/samber/lo"
)

// Data repeats a random block, which is far quicker than drawing a gigabyte. The block's length is prime,
// so that a misplaced chunk still shows.
const randomPeriod = 65521

func repeated[T any](block []T, n int) []T { return slices.Repeat(block, (n-1)/len(block)+1)[:n:n] }

func randomSlice[T any](n int, draw func() T) []T {
	return repeated(lo.Times(min(n, randomPeriod), func(int) T { return draw() }), n)
}

func randomFloats(n int) []float32 {
	return randomSlice(n, func() float32 { return 0.5 + rand.Float32() })
}

func randomBytes(n int) []byte { return randomSlice(n, func() byte { return byte(rand.Uint32()) }) }

func expect(right bool) {
	if !right {
		panic("the result is wrong")
	}
}

func verifySquares(in, out []float32) {
	expect(slices.EqualFunc(in, out, func(x, square float32) bool { return square == x*x }))
	clear(out)
}

func verifyBytes(want, got []byte) {
	expect(bytes.Equal(want, got))
	clear(got)
}
