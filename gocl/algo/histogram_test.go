package algo

import "testing"

// The most bins do not fit in local memory.
func TestHistogram(t *testing.T) {
	forShapes(t, func(t *testing.T) {
		for k, n := range lengths() {
			for _, bins := range []int{k % 3, 250, 40000} {
				s, want := randomBits[float32](n), make([]uint32, bins)
				for i, x := range randomBits[int32](n) {
					if i%4 != 0 {
						s[i] = float32(int(x)%(4*bins+9)) / 4
					}
					if bin := s[i] + 1; bin >= 0 && bin < float32(bins) {
						want[int(bin)]++
					}
				}
				counts := arrayOf(t, randomBits[uint32](bins))
				check(Histogram(t.Context(), counts, arrayOf(t, s), "x - low", Vars{"low": float32(-1)}))
				wantContents(t, counts, want)
			}
		}
	})
}
