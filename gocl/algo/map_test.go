package algo

import (
	"slices"
	"sync"
	"testing"
)

func testMap[T Number](t *testing.T) {
	for _, n := range append(lengths(), large()) {
		x, y, want := summable[T](n), summable[T](n + 1)[1:], make([]T, n)
		for i := range want {
			want[i] = 3*x[i] + y[i] + T(i%5) + 1
		}
		dst := arrayOf(t, y)
		check(Map(t.Context(), dst, "a*x + y + (int)(i % 5) + 1", Vars{"a": T(3), "x": arrayOf(t, x), "y": dst}))
		wantContents(t, dst, want)
	}
}

func TestMap(t *testing.T) { forShapes(t, testMap[uint32]) }

func TestMapMixesTypes(t *testing.T) {
	dst := make([]float32, 3)
	vars := Vars{"T": []uint8{1, 2, 255}, "GROUP": Slice([]int{-1, 1 << 40, 7}), "n": float32(0.5), "unused": 1}
	check(Map(t.Context(), Slice(dst), "\uFEFFT * n +\r\n (GROUP > 9) // größer\r\n", vars))
	wantContents(t, Slice(dst), []float32{0.5, 2, 127.5})
}

func TestMapOverlappingSlices(t *testing.T) {
	for _, shift := range []int{-1, 0, 1, 100} {
		s := randomBits[uint32](large())
		dst, src := s[100:len(s)-100], s[100+shift:len(s)-100+shift]
		want := slices.Clone(src)
		check(Map(t.Context(), Slice(dst), "x", Vars{"x": src}))
		wantContents(t, Slice(dst), want)
	}
}

func TestNewScalarsAndLengthsBuildNothing(t *testing.T) {
	fill := func(v uint32) {
		dst := make([]uint32, v)
		check(Map(t.Context(), Slice(dst), "v", Vars{"v": v}))
		wantContents(t, Slice(dst), slices.Repeat([]uint32{v}, len(dst)))
	}
	fill(1)
	before := device().Stats()
	var group sync.WaitGroup
	for v := range uint32(50) {
		group.Go(func() {
			fill(v * 7)
		})
	}
	group.Wait()
	if after := device().Stats(); after.Builds != before.Builds {
		t.Errorf("%d builds", after.Builds-before.Builds)
	}
}
