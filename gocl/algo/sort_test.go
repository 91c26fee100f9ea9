package algo

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// rowsOf is the shape of a matrix.
type rowsOf struct{ rows, width int }

// sortShapes gives the edges of vectors, networks and tiles, rows that share a tile or need several, and some by
// chance.
func sortShapes() []rowsOf {
	if simulated() {
		return []rowsOf{{1, 1}, {1, 67}, {90, 3}, {5, 70}, {2, 2101}}
	}
	random := rand.New(rand.NewPCG(3, 3))
	shapes := []rowsOf{{1, 1}, {7, 1}, {1, 2}, {3001, 3}, {500, 16}, {301, 17}, {99, 64}, {400, 65}, {1, 128}, {40, 129},
		{9, 1000}, {2, 2048}, {3, 2049}, {1, 5000}, {1, 6144}, {2, 6145}, {1, 8192}, {1, 16385}, {2, 33000}, {1, 100003}}
	for range 4 {
		width := 1 + random.IntN(1<<random.IntN(15))
		shapes = append(shapes, rowsOf{1 + random.IntN(20000/width), width})
	}
	return shapes
}

// plainOrder gives the columns of each row of s in their stable order.
func plainOrder[K Number](s []K, width int, compare func(a, b K) int) []int64 {
	order := make([]int64, len(s))
	for begin := 0; begin < len(s); begin += width {
		row, columns := s[begin:], order[begin:begin+width]
		for i := range columns {
			columns[i] = int64(i)
		}
		slices.SortFunc(columns, func(a, b int64) int { return cmp.Or(compare(row[a], row[b]), int(a-b)) })
	}
	return order
}

// taken gives the elements of each row of s that the same row of columns names.
func taken[T Number](s []T, width int, columns []int64) []T {
	result, k := make([]T, len(columns)), len(columns)/(len(s)/width)
	for i, column := range columns {
		result[i] = s[i/k*width+int(column)]
	}
	return result
}

// wantBits is wantContents, and tells NaNs apart.
func wantBits[T Number](t *testing.T, what any, a Array[T], want []T) {
	t.Helper()
	for i, got := range contents(t, a) {
		if !identical(got, want[i]) || math.Float64bits(float64(got)) != math.Float64bits(float64(want[i])) {
			t.Fatalf("%+v: element %d is %v, want %v", what, i, got, want[i])
		}
	}
}

func wantSorted[K Number](t *testing.T, s []K, width int) {
	t.Helper()
	keys := arrayOf(t, s)
	check(Sort(t.Context(), Shape(keys, len(s)/width, width)))
	wantBits(t, rowsOf{len(s) / width, width}, keys, taken(s, width, plainOrder(s, width, cmp.Compare)))
}

func testSort[K Number](t *testing.T) {
	for _, size := range sortShapes() {
		wantSorted(t, randomBits[K](size.rows*size.width), size.width)
	}
}

// TopK sorts uint32 too, so that type costs no more builds.
func TestSort(t *testing.T) {
	forShapes(t, testSort[uint32])
	withType[float32](t, testSort[float32])
}

// patterns are inputs that are hard for some sort or selection.
var patterns = map[string]func(i, n int) float32{
	"ascending":     func(i, _ int) float32 { return float32(i) },
	"descending":    func(i, n int) float32 { return float32(n/2 - i) },
	"lowest":        func(int, int) float32 { return float32(math.Inf(-1)) },
	"highest":       func(int, int) float32 { return float32(math.Inf(1)) },
	"two far apart": func(i, _ int) float32 { return float32(i%2) * math.MaxFloat32 },
	"zeros and NaNs": func(i, _ int) float32 {
		return math.Float32frombits([]uint32{0, 1 << 31, 1, 0x7fc00000 + uint32(i), 1<<31 + 1, 0xffc00000 + uint32(i)}[i*i/7%6])
	},
	"few": func(i, _ int) float32 { return float32(i * i % 7) },
}

func patternOf(name string, n int) []float32 {
	s := make([]float32, n)
	for i := range s {
		s[i] = patterns[name](i, n)
	}
	return s
}

func TestSortPatterns(t *testing.T) {
	for name := range patterns {
		t.Run(name, func(t *testing.T) { wantSorted(t, patternOf(name, large()/40), large()/40) })
	}
}

// At this length a CPU streams its stores.
func TestSortLarge(t *testing.T) {
	s := randomBits[float32](large())
	order := make([]int64, len(s))
	for i := range order {
		order[i] = int64(i)
	}
	keys, values := bufferOf(t, s), bufferOf(t, order)
	check(SortByKey(t.Context(), keys, values))
	order = contents(t, values)
	for i := 1; i < len(s); i++ {
		if cmp.Or(cmp.Compare(s[order[i-1]], s[order[i]]), cmp.Compare(order[i-1], order[i])) >= 0 {
			t.Fatalf("elements %d and %d are out of order", i-1, i)
		}
	}
	want := taken(s, len(s), order)
	wantBits(t, "SortByKey", keys, want)
	keys = bufferOf(t, s)
	check(Sort(t.Context(), keys))
	wantBits(t, "Sort", keys, want)
}

// The masks leave no, an odd and an even number of bytes to sort by.
func TestSortSkipsEqualBytes(t *testing.T) {
	for _, mask := range []int64{0, 0xff00, 0xff0000ff, -1 << 40, -1} {
		for _, n := range []int{large()/400 + 1100, large()/400 + 1101, large()/400 + 1102} {
			s := randomBits[int64](n)
			for i := range s {
				s[i] = s[i]&mask ^ 0x0102030405060708
			}
			t.Run(fmt.Sprintf("%x,%d", mask, n), func(t *testing.T) { wantSortedByKey(t, s, randomBits[uint16](n), n) })
		}
	}
}

func wantSortedByKey[K, V Number](t *testing.T, k []K, v []V, width int) {
	t.Helper()
	size, order := rowsOf{len(k) / width, width}, plainOrder(k, width, cmp.Compare)
	keys, values := arrayOf(t, k), arrayOf(t, v)
	check(SortByKey(t.Context(), Shape(keys, size.rows, width), values))
	wantBits(t, size, keys, taken(k, width, order))
	wantBits(t, size, values, taken(v, width, order))
}

func testSortByKey[K, V Number](t *testing.T) {
	for _, size := range sortShapes() {
		n := size.rows * size.width
		wantSortedByKey(t, randomBits[K](n), randomBits[V](n + 1)[1:], size.width)
	}
}

func TestSortByKey(t *testing.T) {
	forShapes(t, testSortByKey[uint32, uint32])
	withType[float32](t, testSortByKey[float32, int64])
}

func testArgSort[K Number](t *testing.T) {
	for _, size := range sortShapes() {
		s := randomBits[K](size.rows * size.width)
		keys, indices := arrayOf(t, s), arrayOf(t, make([]int64, len(s)))
		check(ArgSort(t.Context(), indices, Shape(keys, size.rows, size.width)))
		wantBits(t, size, indices, plainOrder(s, size.width, cmp.Compare))
		wantBits(t, size, keys, s)
	}
}

func TestArgSort(t *testing.T) { testArgSort[float32](t) }

// Halves are in the order of the floats that they stand for.
func TestHalvesAreOrderedAsFloats(t *testing.T) {
	const rows, width, k = 2, 2500, 7
	halves := randomBits[uint16](rows * width)
	s, floats := make([]gocl.Half, len(halves)), make([]float32, len(halves))
	for i, bits := range halves {
		if s[i] = gocl.Half(bits); i%9 == 0 {
			s[i] = []gocl.Half{0x8000, 0x7c00, 0xfc00, 0xfc01}[i/9%4]
		}
		floats[i] = s[i].Float32()
	}
	keys := bufferOf(t, s)
	if *allTypes {
		values, indices := Slice(make([]gocl.Half, rows*k)), Slice(make([]int64, rows*k))
		check(TopK(t.Context(), values, indices, Shape(keys, rows, width), k))
		top := firstOfEach(plainOrder(floats, width, largestFirst), width, k)
		wantBits(t, "TopK", indices, top)
		wantBits(t, "TopK", values, taken(s, width, top))
	}
	check(Sort(t.Context(), Shape(keys, rows, width)))
	wantBits(t, "Sort", keys, taken(s, width, plainOrder(floats, width, cmp.Compare)))
}
