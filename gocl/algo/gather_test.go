package algo

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func TestGatherAndScatter(t *testing.T) {
	cases := slices.Concat(alike(viewCase{axis: 0}, []int{20001}, []int{301, 70}),
		alike(viewCase{axis: 1, src: form{margin: 1, onHost: true}}, []int{40, 70}))
	forViews(t, cases, func(t *testing.T, c viewCase) {
		length := c.dims[c.axis]
		picked := withLength(c.dims, c.axis, length+length/3)
		isFlat := length%2 == 1
		indexDims := picked
		if isFlat {
			indexDims = picked[c.axis:][:1]
		}
		indices := viewOf(t, c.dst, indexDims, func(n int) []int32 {
			s := make([]int32, n)
			for i, x := range randomBits[uint32](n) {
				s[i] = int32(x % uint32(max(length, 1)))
			}
			return s
		})
		named := func(at []int) []int {
			if isFlat {
				return withLength(at, c.axis, int(indices.at(at[c.axis:][:1])))
			}
			return withLength(at, c.axis, int(indices.at(at)))
		}
		whole, part := viewOf(t, c.src, c.dims, randomBits[float32]), viewOf(t, c.dst, picked, randomBits[float32])
		check(Scatter(t.Context(), whole.Tensor, part.Tensor, indices.Tensor, c.axis))
		for _, at := range positions(picked) {
			whole.set(named(at), part.at(at))
		}
		whole.verify(t)
		check(Gather(t.Context(), part.Tensor, whole.Tensor, indices.Tensor, c.axis))
		for _, at := range positions(picked) {
			part.set(at, whole.at(named(at)))
		}
		part.verify(t)
	})
}

func TestPermutingInPlace(t *testing.T) {
	s, order := bufferOf(t, []float32{10, 11, 12, 13}), Slice([]int32{2, 0, 3, 1})
	check(Gather(t.Context(), s, s, order, 0))
	wantContents(t, s, []float32{12, 10, 13, 11})
	check(Scatter(t.Context(), s, s, order, 0))
	wantContents(t, s, []float32{10, 11, 12, 13})
}

func TestTables(t *testing.T) {
	x, squares, next := randomBits[uint8](large()), make([]uint32, 200), Slice([]uint8{1, 2, 0})
	want := make([]uint32, len(x))
	for i := range squares {
		squares[i] = uint32(i * i)
	}
	for i, value := range x {
		if want[i] = 7; value < 200 {
			want[i] = squares[value] + uint32(value%3+2)%3
		}
	}
	dst := Slice(make([]uint32, len(x)))
	check(Map(t.Context(), dst, "x < 200 ? step /* ] */ [x] + next[next[x % 3]] : 7", Vars{"x": x, "step": Whole(Slice(squares)), "next": Whole(next)}))
	wantContents(t, dst, want)
}

func TestAnIndexOutOfRangeChangesNothing(t *testing.T) {
	ctx, three := t.Context(), Slice([]float32{1, 2, 3})
	for _, bad := range []int32{3, -1, 1 << 30} {
		indices, dst := bufferOf(t, []int32{0, bad, 1}), bufferOf(t, []float32{7, 8, 9})
		for want, err := range map[string]error{
			"out of range for lut, which has 3 elements":              Map(ctx, indices, "lut[x]", Vars{"x": indices, "lut": Whole(three)}),
			"out of range for axis 0 of src, which has the shape [3]": Gather(ctx, dst, three, indices, 0),
			"out of range for axis 0 of dst, which has the shape [3]": Scatter(ctx, dst, three, indices, 0),
			"out of range for none, which has 0 elements":             errorOf(MapReduce[float32](ctx, Plus, "none[x]", Vars{"x": indices, "none": Whole(Slice([]float32{}))})),
		} {
			if !errors.Is(err, gocl.ErrInvalid) || !strings.Contains(err.Error(), want) {
				t.Errorf("index %d: got %v, want %q", bad, err, want)
			}
		}
		wantContents(t, indices, []int32{0, bad, 1})
		wantContents(t, dst, []float32{7, 8, 9})
	}
	for want, err := range map[string]error{
		"algo.Gather: index -1 ":                   Gather(ctx, three, three, Slice([]int32{0, -1, 0}), 0),
		"algo.Gather: index 18446744073709551615 ": Gather(ctx, three, three, Slice([]uint64{0, 1<<64 - 1, 0}), 0),
	} {
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIndicesAreCheckedBesideViewsThatAreCopied(t *testing.T) {
	ctx, m, out := t.Context(), Shape(bufferOf(t, []uint32{0, 1, 2, 3, 4, 99}), 2, 3), Slice(make([]uint32, 6))
	check(Map(ctx, out, "t[i]", Vars{"t": Whole(m.Transpose())}))
	wantContents(t, out, []uint32{0, 3, 1, 4, 2, 99})
	table := Whole(Slice(make([]uint32, 5)))
	for _, err := range []error{
		Histogram(ctx, out, m.Transpose(), "t[x]", Vars{"t": table}),
		errorOf(Filter(ctx, out, m, "t[x] > y", Vars{"t": table, "y": m.Index(0, 0)})),
	} {
		if !errors.Is(err, gocl.ErrInvalid) || !strings.Contains(err.Error(), "index 99") {
			t.Errorf("got %v, want index 99 to be out of range", err)
		}
	}
}

func TestATableCanOnlyBeIndexed(t *testing.T) {
	s := Slice([]float32{1, 2, 3})
	for _, text := range []string{"*(lut + 9)", "9[lut]", "(&lut[0])[9]", "lut[0.5f]"} {
		if err := Map(t.Context(), s, text, Vars{"lut": Whole(s)}); err == nil || strings.Contains(err.Error(), "needs an index") == strings.Contains(text, "lut[") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func FuzzSubscriptsToCalls(f *testing.F) {
	for _, text := range []string{"t[a[t[1]]] + ']' // t[", "t /* [ */ [", `"\`, "]]t[", "/*/"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		changed, _ := subscriptsToCalls(text, func(name string) bool { return name == "t" })
		if brackets := strings.NewReplacer("(", "[", ")", "]"); brackets.Replace(changed) != brackets.Replace(text) {
			t.Fatalf("%q became %q", text, changed)
		}
		previous := ""
		for _, token := range tokens(changed) {
			if previous == "t" && token == "[" {
				t.Fatalf("%q became %q, which still has a subscript", text, changed)
			}
			previous = token
		}
	})
}
