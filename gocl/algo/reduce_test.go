package algo

import (
	"cmp"
	"math"
	"slices"
	"testing"
)

func testSum[T Number](t *testing.T) {
	for _, n := range lengths() {
		s := summable[T](n)
		var want T
		for _, x := range s {
			want += x
		}
		wantValue(t, "Sum", n, must(Sum(t.Context(), arrayOf(t, s))), want)
	}
}

func TestSum(t *testing.T) { forShapes(t, testSum[uint32]) }

func testExtremes[T Number](t *testing.T) {
	isNaN := func(x T) bool { return math.IsNaN(float64(x)) }
	for _, n := range lengths()[1:] {
		s := randomBits[T](n)
		if n%2 == 1 {
			s = append(slices.DeleteFunc(s, isNaN), 1)
		}
		indexOf := func(x T) int { return slices.IndexFunc(s, func(y T) bool { return cmp.Compare(x, y) == 0 }) }
		a, least, greatest := arrayOf(t, s), slices.Min(s), slices.Max(s)
		wantValue(t, "Min", n, must(Min(t.Context(), a)), least)
		wantValue(t, "Max", n, must(Max(t.Context(), a)), greatest)
		wantValue(t, "MinIndex", n, must(MinIndex(t.Context(), a)), indexOf(least))
		wantValue(t, "MaxIndex", n, must(MaxIndex(t.Context(), a)), indexOf(greatest))
	}
}

func TestExtremes(t *testing.T) { testExtremes[float32](t) }

func TestExtremesOfZeros(t *testing.T) {
	minus := float32(math.Copysign(0, -1))
	for _, s := range [][]float32{{0, minus}, {minus, 0}} {
		wantValue(t, "Min", 2, must(Min(t.Context(), Slice(s))), minus)
		wantValue(t, "Max", 2, must(Max(t.Context(), Slice(s))), 0)
	}
}

func TestEmptyReductionIsTheIdentity(t *testing.T) {
	wantValue(t, "Least", 0, must(Reduce(t.Context(), Slice([]int64{}), Least)), math.MaxInt64)
	wantValue(t, "Greatest", 0, must(Reduce(t.Context(), Slice([]float32(nil)), Greatest)), float32(math.Inf(-1)))
}

func TestDot(t *testing.T) {
	for _, n := range lengths() {
		x, y := randomBits[uint32](n), randomBits[uint32](n + 1)[1:]
		var want uint32
		for i := range x {
			want += x[i] * y[i]
		}
		wantValue(t, "Dot", n, must(Dot(t.Context(), arrayOf(t, x), Slice(y))), want)
	}
}

// Nearly equal terms round the same way, which is the worst case for a loop.
func TestFloatSumsAreAccurateAndRepeatable(t *testing.T) {
	forShapes(t, func(t *testing.T) {
		s, want := make([]float32, large()), 0.0
		for i, x := range randomBits[uint8](len(s)) {
			s[i] = 0.1 + float32(x)*1e-5
			want += float64(s[i])
		}
		a := bufferOf(t, s)
		got := must(Sum(t.Context(), a))
		if math.Abs(float64(got)-want) > 5e-7*want {
			t.Errorf("Sum is %v, want %v", got, want)
		}
		for range 3 {
			wantValue(t, "a repeated Sum", len(s), must(Sum(t.Context(), a)), got)
		}
	})
}
