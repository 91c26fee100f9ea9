package algo

import (
	"math"
	"slices"
	"testing"
)

func testScanWith[T Number](t *testing.T, s []T, op Op, identity T, combine func(a, b T) T) {
	t.Helper()
	want := append(make([]T, 0, len(s)+1), identity)
	for i, x := range s {
		want = append(want, combine(want[i], x))
	}
	src, dst := arrayOf(t, s), bufferOf(t, s)
	check(Scan(t.Context(), dst, src, op))
	wantContents(t, dst, want[1:])
	wantContents(t, src, s)
	check(ExclusiveScan(t.Context(), src, src, op))
	wantContents(t, src, want[:len(s)])
}

func testScan[T Number](t *testing.T) {
	for _, n := range append(lengths(), large()) {
		testScanWith(t, summable[T](n), Plus, 0, func(a, b T) T { return a + b })
	}
}

func testScanOfExtremes[T Number](t *testing.T) {
	for _, n := range []int{6, large()} {
		s := summable[T](n)
		want := slices.Clone(s)
		for i := 1; i < n; i++ {
			want[i] = max(want[i-1], s[i])
		}
		dst := bufferOf(t, s)
		check(Scan(t.Context(), dst, dst, Greatest))
		wantContents(t, dst, want)
	}
}

func TestScanOfSignedBytes(t *testing.T) { forShapes(t, testScanOfExtremes[int8]) }

func TestScan(t *testing.T) { forShapes(t, testScan[uint32]) }

// Each element is the function x -> high*x + low, and the operator composes them.
func TestScanKeepsOrder(t *testing.T) {
	op := Op{"(a >> 32) * (b >> 32) << 32 | (uint)((uint)a * (b >> 32) + b)", "1UL << 32"}
	compose := func(a, b uint64) uint64 { return (a>>32)*(b>>32)<<32 | uint64(uint32(a*(b>>32)+b)) }
	forShapes(t, func(t *testing.T) {
		for _, n := range append(lengths(), large()) {
			s := randomBits[uint64](n)
			for i := range s {
				s[i] |= 1 << 32 // an odd factor never forgets what came before
			}
			testScanWith(t, s, op, 1<<32, compose)
		}
	})
}

func TestFloatScansAreAccurateAndRepeatable(t *testing.T) {
	s := make([]float32, large())
	for i, x := range randomBits[uint16](len(s)) {
		s[i] = float32(x) / 3
	}
	src, dst := bufferOf(t, s), bufferOf(t, s)
	check(Scan(t.Context(), dst, src, Plus))
	first, want := contents(t, dst), 0.0
	for i, got := range first {
		if want += float64(s[i]); math.Abs(float64(got)-want) > 1e-5*want {
			t.Fatalf("sum %d is %v, want %v", i, got, want)
		}
	}
	for range 3 {
		check(Scan(t.Context(), dst, src, Plus))
		if !slices.Equal(contents(t, dst), first) {
			t.Fatal("a repeated scan differs")
		}
	}
}
