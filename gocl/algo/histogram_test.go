package algo

import (
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
)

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

func TestCountsStartFromZeroInUsedMemory(t *testing.T) {
	const bins = 253
	useMemory := func() {
		used := bufferOf(t, slices.Repeat([]uint32{1000}, bins+2))
		check(used.Close())
	}
	useMemory()
	counts := make([]uint32, bins)
	check(Histogram(t.Context(), Slice(counts), Slice([]int32{0, 1, 1}), "x", nil))
	wantContents(t, Slice(counts[:3]), []uint32{1, 2, 0})

	useMemory() // only NVIDIA's kernel counts in such memory
	check(perform(t.Context(), "Histogram", func(j *job) {
		j.start()
		j.commands = append(j.commands, gocl.Copy(counts, j.scratch(keptZero, bins).arg))
	}))
	wantContents(t, Slice(counts), make([]uint32, bins))
}
