package algo

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// A productCase is the shapes of a product, and how its three arrays lie in memory.
type productCase struct {
	a, b, dst             []int
	aForm, bForm, dstForm form
}

func matrixCase(m, n, k int, aForm, bForm, dstForm form) productCase {
	return productCase{[]int{m, k}, []int{k, n}, []int{m, n}, aForm, bForm, dstForm}
}

var (
	byColumns = form{order: []int{1, 0}}
	inset     = form{margin: 1}
)

// withSpecials is summable with two infinities and a NaN. The last element is one, since it lies next to padding.
func withSpecials[T Float](n int) []T {
	s := summable[T](n)
	if n > 500 {
		s[n/3], s[n/2], s[n-1] = T(math.Inf(-1)), T(math.NaN()), T(math.Inf(1))
	}
	return s
}

// verifyProduct compares with plain Go exactly, and checks that nothing beside dst is written.
func verifyProduct[T Float](t *testing.T, c productCase, fill func(int) []T) {
	a, b, dst := viewOf(t, c.aForm, c.a, fill), viewOf(t, c.bForm, c.b, fill), viewOf(t, c.dstForm, c.dst, randomBits[T])
	check(MatMul(t.Context(), dst.Tensor, a.Tensor, b.Tensor))
	m, n, k := 1, 1, c.a[len(c.a)-1]
	if len(c.a) > 1 {
		m = c.a[len(c.a)-2]
	}
	if len(c.b) > 1 {
		n = c.b[len(c.b)-1]
	}
	for batch, at := range positions(c.dst[:max(len(c.a), len(c.b), 2)-2]) {
		left, right := a.places[indexIn(batchOf(c.a), at)*m*k:], b.places[indexIn(batchOf(c.b), at)*k*n:]
		for i := range m * n {
			var sum T
			for l := range k {
				sum += a.backing[left[i/n*k+l]] * b.backing[right[l*n+i%n]]
			}
			dst.backing[dst.places[batch*m*n+i]] = sum
		}
	}
	dst.verify(t)
}

func forProducts[T Float](t *testing.T, cases []productCase) {
	for _, c := range cases {
		if steps := sizeOf(c.dst) * c.a[len(c.a)-1]; !simulated() || steps < 70000 {
			t.Run(fmt.Sprint(c), func(t *testing.T) {
				verifyProduct(t, c, summable[T])
				verifyProduct(t, c, withSpecials[T])
			})
		}
	}
}

// randomProducts gives as many cases as -views asks for.
func randomProducts(seed uint64) (cases []productCase) {
	random := rand.New(rand.NewPCG(seed, 6))
	length := func(bits int) int { return random.IntN(2<<random.IntN(bits)) + min(random.IntN(20), 1) }
	for len(cases) < *randomViews {
		var c productCase
		for range random.IntN(5) / 2 {
			n := length(3)
			lengths := [][2]int{{n, n}, {n, 1}, {1, n}}[random.IntN(3)]
			c.a, c.b, c.dst = append(c.a, lengths[0]), append(c.b, lengths[1]), append(c.dst, n)
		}
		m, n, k := length(9), length(9), length(14)
		c.a, c.b, c.dst = append(c.a, m, k), append(c.b, k, n), append(c.dst, m, n)
		c.aForm, c.bForm, c.dstForm = randomForm(random, len(c.a)), randomForm(random, len(c.a)), randomForm(random, len(c.a))
		if sizeOf(c.dst)*k < 2e7 && sizeOf(c.a)+sizeOf(c.b) < 1e6 {
			cases = append(cases, c)
		}
	}
	return cases
}

// onlyTile has the test use one layout for groups, since each is another kernel.
func onlyTile(t *testing.T, g groupTile) {
	portable, nvidia := portableTiles, nvidiaTiles
	t.Cleanup(func() { portableTiles, nvidiaTiles = portable, nvidia })
	portableTiles, nvidiaTiles = []groupTile{g}, []groupTile{g}
}

func TestMatMul(t *testing.T) {
	onlyTile(t, portableTiles[1])
	var plain form
	cases := []productCase{
		matrixCase(37, 41, 35, plain, plain, plain),
		matrixCase(32, 64, 32, plain, plain, form{onHost: true}),
		matrixCase(200, 37, 400, inset, form{margin: 1, onHost: true}, form{margin: 2, onHost: true}),
		matrixCase(300, 3, 2, inset, plain, inset),
		matrixCase(13, 50, 49, byColumns, byColumns, inset),
		matrixCase(50, 19, 33, plain, plain, byColumns),
		matrixCase(5, 270, 450, byColumns, byColumns, plain),
		matrixCase(17, 9, 20001, plain, plain, inset),
		matrixCase(3, 2, 9001, byColumns, inset, inset),
		matrixCase(40, 30, 0, plain, plain, inset),
		matrixCase(0, 30, 7, plain, plain, plain),
		matrixCase(40, 0, 7, plain, plain, plain),
		{a: []int{70, 333}, b: []int{333}, dst: []int{70}, aForm: inset},
		{a: []int{35}, b: []int{35, 4201}, dst: []int{4201}, bForm: inset},
		{a: []int{333}, b: []int{333, 70}, dst: []int{70}},
		{a: []int{200003}, b: []int{200003}},
		{a: []int{300, 4, 3}, b: []int{300, 3, 2}, dst: []int{300, 4, 2}},
		{a: []int{5, 14, 9}, b: []int{5, 9, 17}, dst: []int{5, 14, 17}, aForm: inset},
		{a: []int{5, 14, 9}, b: []int{9, 17}, dst: []int{5, 14, 17}},
		{a: []int{9}, b: []int{5, 9, 17}, dst: []int{5, 17}},
		{a: []int{0, 2, 2}, b: []int{1, 2, 2}, dst: []int{0, 2, 2}},
	}
	forShapes(t, func(t *testing.T) { forProducts[float32](t, cases) })
	forProducts[float32](t, []productCase{{a: []int{3, 1, 2, 20}, b: []int{5, 20, 3}, dst: []int{3, 5, 2, 3}}})
	withType[float64](t, func(t *testing.T) { forProducts[float64](t, cases[:7]) })
}

func TestMatMulOfRandomShapes(t *testing.T) {
	if *randomViews == 0 {
		t.Skip("needs -views")
	}
	forShapes(t, func(t *testing.T) {
		forProducts[float32](t, randomProducts(1))
		withType[float64](t, func(t *testing.T) { forProducts[float64](t, randomProducts(2)) })
	})
}

func TestMatMulWithEachTile(t *testing.T) {
	if !*allTypes {
		t.Skip("needs -all-types")
	}
	forShapes(t, func(t *testing.T) {
		s := stateOf(device()).shape
		if s.serial() {
			return
		}
		for _, g := range s.groupTiles() {
			t.Run(fmt.Sprint(g), func(t *testing.T) {
				onlyTile(t, g)
				var cases []productCase
				for _, f := range []form{{}, byColumns} {
					cases = append(cases, matrixCase(g.rows+4, g.columns+4, 20, f, f, form{}), matrixCase(g.rows+1, g.columns-1, 3, f, f, inset))
				}
				for _, c := range cases {
					verifyProduct(t, c, withSpecials[float32])
					if s.double && g.holds(numberOf[float64]()) {
						verifyProduct(t, c, withSpecials[float64])
					}
				}
			})
		}
	})
}

// With one compute unit, these are deeper than a portable group may sum in one launch.
func TestMatMulInSeveralLaunches(t *testing.T) {
	onlyTile(t, portableTiles[1])
	forShapes(t, func(t *testing.T) {
		s := &stateOf(device()).shape
		if s.serial() {
			return
		}
		s.units = 1
		cases := []productCase{matrixCase(17, 9, 40001, form{}, form{}, form{onHost: true})}
		if *allTypes {
			cases = append(cases, matrixCase(1, 1100, 4200, form{onHost: true}, form{}, form{onHost: true}))
		}
		forProducts[float32](t, cases)
	})
}

// TF32 would miss the bound, and atomics would change the bits.
func TestMatMulIsAccurateAndRepeatable(t *testing.T) {
	onlyTile(t, portableTiles[1])
	const m, n = 17, 9
	k, random := large()/200, rand.New(rand.NewPCG(7, 7))
	x := make([]float32, (m+n)*k)
	for i := range x {
		x[i] = float32(random.NormFloat64())
	}
	a, b := Shape(bufferOf(t, x[:m*k]), m, k), Shape(bufferOf(t, x[m*k:]), k, n)
	forShapes(t, func(t *testing.T) {
		first, again := make([]float32, m*n), Shape(bufferOf(t, make([]float32, m*n)), m, n)
		check(MatMul(t.Context(), Shape(Slice(first), m, n), a, b))
		for i, got := range first {
			var want float64
			for l := range k {
				want += float64(x[i/n*k+l]) * float64(x[m*k+l*n+i%n])
			}
			if !(math.Abs(float64(got)-want) < 2e-5*math.Sqrt(float64(k))) {
				t.Fatalf("element %d is %v, want %v", i, got, want)
			}
		}
		command := MatMulCommand(again, a, b)
		for range 3 {
			check(device().Do(t.Context(), command))
			wantContents(t, again, first)
		}
	})
}

func TestMatMulOverItsOwnInput(t *testing.T) {
	onlyTile(t, portableTiles[1])
	const n = 40
	x, want := summable[float32](n*n), make([]float32, n*n)
	for i := range n * n * n {
		want[i/n] += x[i/(n*n)*n+i%n] * x[i%n*n+i/n%n]
	}
	for _, array := range []Array[float32]{bufferOf(t, x), Slice(slices.Clone(x))} {
		m := Shape(array, n, n)
		check(MatMul(t.Context(), m, m, m))
		wantContents(t, m, want)
	}
}

// No axis of these views is contiguous, and the buffer starts off any alignment.
func TestMatMulOfInterleavedMatrices(t *testing.T) {
	onlyTile(t, portableTiles[1])
	const n = 21
	x := summable[float32](1 + n*n*3)
	want := slices.Clone(x[1:])
	for i := range n * n {
		want[3*i] = 0
		for l := range n {
			want[3*i] += want[3*(i/n*n+l)+1] * want[3*(l*n+i%n)+2]
		}
	}
	forShapes(t, func(t *testing.T) {
		in, out := Shape(must(bufferOf(t, x).Slice(1, len(x))), n, n, 3), Shape(bufferOf(t, x[1:]), n, n, 3)
		check(MatMul(t.Context(), out.Index(2, 0), in.Index(2, 1), in.Index(2, 2)))
		wantContents(t, out, want)
	})
}

func TestMatMulRefusesShapes(t *testing.T) {
	of := func(dims ...int) Tensor[float32] { return Shape(Slice(make([]float32, sizeOf(dims))), dims...) }
	for want, c := range map[string][3]Tensor[float32]{
		"a has the shape [2 3] and b the shape [2 3]: a row of 3 does not fit a column of 2": {of(2, 3), of(2, 3), of(2, 3)},
		"a has the shape [3] and b the shape [4]":                                            {of(), of(3), of(4)},
		"b the shape [3 2 2]: the batches [2] and [3] do not fit":                            {of(3, 2, 2), of(2, 2, 2), of(3, 2, 2)},
		"a has the shape [] and b the shape [1], but each needs an axis":                     {of(), of(), of(1)},
		"dst has the shape [4 2], want [2 4] for a of [2 3] and b of [3 4]":                  {of(4, 2), of(2, 3), of(3, 4)},
		"dst has 2 elements, want 1":                                                         {of(2), of(3), of(3)},
		"b: the shape [3] has no axis 1":                                                     {of(), of(3), of(3).Index(1, 0)},
		"a: want a number":                                                                   {of(), {}, of(3)},
	} {
		if err := MatMul(t.Context(), c[0], c[1], c[2]); !errors.Is(err, gocl.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The data never leaves the device, so that offsets, strides and sizes can pass 2^31 and 2^32.
func TestMatMulOfHugeArrays(t *testing.T) {
	if *hugeLength == 0 {
		t.Skip("needs -length")
	}
	ctx, n := t.Context(), int(math.Sqrt(float64(*hugeLength)))
	zeros := func(dims ...int) Tensor[float32] {
		b := must(gocl.NewBuffer[float32](device(), sizeOf(dims)))
		t.Cleanup(func() { check(b.Close()) })
		return Shape(b, dims...)
	}
	square, tall, sums, dot := zeros(n, n), zeros(n, 2), zeros(n, 2), zeros()
	wantAll := func(t *testing.T, x Tensor[float32], condition string) {
		t.Helper()
		wantValue(t, condition, x.Len(), must(MapReduce[int](ctx, Plus, condition, Vars{"x": x, "n": n})), x.Len())
	}
	forShapes(t, func(t *testing.T) {
		// Only the last two rows of tall are not zero, and they are the identity.
		check(Map(ctx, tall, "i == 2*n - 4 || i == 2*n - 1", Vars{"n": n}))
		check(Map(ctx, sums, "i % 1000", nil))
		check(MatMul(ctx, square, sums, tall.Transpose()))
		wantAll(t, square, "x == (i % n < n - 2 ? 0 : (i / n * 2 + i % n - (n - 2)) % 1000)")
		check(Map(ctx, sums, "-1", nil))
		check(MatMul(ctx, sums, square, tall))
		wantAll(t, sums, "x == i % 1000")
		check(Map(ctx, sums, "-1", nil))
		check(MatMul(ctx, sums.Index(1, 0), square, tall.Index(1, 0)))
		check(MatMul(ctx, sums.Index(1, 1), square.Range(1, n-2, n), tall.Index(0, n-1)))
		wantAll(t, sums, "x == i % 1000")
		check(Map(ctx, square, "i % n == 0 || i == n*n - 1", Vars{"n": n}))
		check(MatMul(ctx, dot, square.Reshape(-1), square.Reshape(-1)))
		wantAll(t, dot, "x == n + 1")
		check(MatMul(ctx, dot, square.Index(0, n-1), square.Index(0, n-1)))
		wantAll(t, dot, "x == 2")
	})
}
