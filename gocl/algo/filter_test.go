package algo

import (
	"slices"
	"strings"
	"testing"
)

// testFilter keeps the elements whose lot is below a limit, which makes for any density with one kernel.
func testFilter[T Number](t *testing.T) {
	for _, n := range lengths() {
		s, lots := randomBits[T](n), randomBits[uint8](n)
		limits := []int32{128, 0, 1, 255, 256}
		if simulated() {
			limits = limits[:1]
		}
		for _, limit := range limits {
			var want []T
			for i, x := range s {
				if int32(lots[i]) < limit {
					want = append(want, x)
				}
			}
			src, dst := arrayOf(t, s), arrayOf(t, s)
			for _, dst := range []Array[T]{dst, src} {
				kept := must(Filter(t.Context(), dst, src, "lot < limit", Vars{"lot": lots, "limit": limit}))
				wantValue(t, "Filter", n, kept, len(want))
				wantContents(t, dst, slices.Concat(want, s[kept:]))
			}
		}
	}
}

func TestFilter(t *testing.T) { forShapes(t, testFilter[uint32]) }

func TestFilterNeedsOnlyRoomForWhatPasses(t *testing.T) {
	forShapes(t, func(t *testing.T) {
		src, vars := Slice([]uint32{1, 2, 3, 4}), Vars{"lot": []uint8{0, 1, 0, 0}, "limit": int32(1)}
		exact, short := bufferOf(t, []uint32{9, 9, 9}), bufferOf(t, []uint32{9, 9})
		must(Filter(t.Context(), exact, src, "lot < limit", vars))
		wantContents(t, exact, []uint32{1, 3, 4})
		kept, err := Filter(t.Context(), short, src, "lot < limit", vars)
		if kept != 3 || err == nil || !strings.Contains(err.Error(), "3 elements pass, but dst has room for 2") {
			t.Errorf("got %d, %v", kept, err)
		}
		wantContents(t, short, []uint32{9, 9})
	})
}
