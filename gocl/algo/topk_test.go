package algo

import (
	"cmp"
	"math"
	"slices"
	"testing"
)

// largestFirst takes NaN for the largest.
func largestFirst[K Number](a, b K) int {
	if math.IsNaN(float64(a)) || math.IsNaN(float64(b)) {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}

func firstOfEach(order []int64, width, k int) (first []int64) {
	for row := range slices.Chunk(order, width) {
		first = append(first, row[:k]...)
	}
	return first
}

func wantTop[K Number](t *testing.T, s []K, width int, ks ...int) {
	t.Helper()
	src, order := arrayOf(t, s), plainOrder(s, width, largestFirst)
	for _, k := range ks {
		k = min(max(k, 1), width)
		want := firstOfEach(order, width, k)
		values, indices := arrayOf(t, make([]K, len(want))), arrayOf(t, make([]int64, len(want)))
		check(TopK(t.Context(), values, indices, Shape(src, len(s)/width, width), k))
		what := struct{ rows, width, k int }{len(s) / width, width, k}
		wantBits(t, what, indices, want)
		wantBits(t, what, values, taken(s, width, want))
	}
}

func testTopK[K Number](t *testing.T) {
	shapes := sortShapes()
	if simulated() {
		shapes = []rowsOf{{20, 3}, {2, 2101}}
	}
	for i, size := range shapes {
		s := randomBits[K](size.rows * size.width)
		if i%2 == 0 { // NaNs and infinities would fill the top
			for i, x := range s {
				if math.IsNaN(float64(x - x)) {
					s[i] = 0
				}
			}
		}
		wantTop(t, s, size.width, 1, 10, size.width/17, size.width)
	}
}

func TestTopK(t *testing.T) { forShapes(t, testTopK[float32]) }

// The last chunk is short, and the top lies in it, or ties with its padding.
func TestTopKPatterns(t *testing.T) {
	n := large()/100 + 4000
	for name := range patterns {
		t.Run(name, func(t *testing.T) { wantTop(t, patternOf(name, n), n, 3, 200) })
	}
}
