package algo

import (
	"cmp"
	"slices"
	"testing"
)

func sortLengths() []int {
	if simulated() {
		return []int{0, 1, 67, 4099}
	}
	return lengths()
}

func testSort[K Number](t *testing.T) {
	for _, n := range sortLengths() {
		s := randomBits[K](n)
		keys := arrayOf(t, s)
		check(Sort(t.Context(), keys))
		slices.SortStableFunc(s, cmp.Compare)
		wantContents(t, keys, s)
	}
}

func TestSort(t *testing.T) { forShapes(t, testSort[uint32]) }

func TestSortPatterns(t *testing.T) {
	n := uint32(large())
	for name, key := range map[string]func(i uint32) uint32{
		"descending": func(i uint32) uint32 { return n - i },
		"highest":    func(uint32) uint32 { return 1<<32 - 1 },
		"scattered":  func(i uint32) uint32 { return i * 2654435761 },
	} {
		t.Run(name, func(t *testing.T) {
			s := make([]uint32, n)
			for i := range n {
				s[i] = key(i)
			}
			keys := bufferOf(t, s)
			check(Sort(t.Context(), keys))
			slices.Sort(s)
			wantContents(t, keys, s)
		})
	}
}

// The masks leave no, an odd and an even number of bytes to sort by.
func TestSortSkipsEqualBytes(t *testing.T) {
	for _, mask := range []int64{0, 0xff00, 0xff0000ff, -1 << 40, -1} {
		for _, n := range []int{2000, 2001} {
			s := randomBits[int64](n)
			for i := range s {
				s[i] = s[i]&mask ^ 0x0102030405060708
			}
			keys := arrayOf(t, append(s, s[0], s[0]))
			check(Sort(t.Context(), keys))
			wantContents(t, keys, slices.Sorted(slices.Values(append(s, s[0], s[0]))))
		}
	}
}

func testSortByKey[K, V Number](t *testing.T) {
	for _, n := range sortLengths() {
		k, v := randomBits[K](n), randomBits[V](n + 1)[1:]
		order := make([]int, n)
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(k[a], k[b]), a-b) })
		wantKeys, wantValues := make([]K, n), make([]V, n)
		for i, from := range order {
			wantKeys[i], wantValues[i] = k[from], v[from]
		}
		keys, values := arrayOf(t, k), arrayOf(t, v)
		check(SortByKey(t.Context(), keys, values))
		wantContents(t, keys, wantKeys)
		wantContents(t, values, wantValues)
	}
}

func TestSortByKey(t *testing.T) {
	forShapes(t, testSortByKey[float32, int64])
	withType[float64](t, testSortByKey[float64, uint16])
}
