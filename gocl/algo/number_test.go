package algo

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func halves(values ...float32) (s []gocl.Half) {
	for _, value := range values {
		s = append(s, gocl.HalfOf(value))
	}
	return s
}

func TestHalfIsComputedAsFloat(t *testing.T) {
	ctx := t.Context()
	all, want := make([]gocl.Half, 0x7c01), make([]gocl.Half, 0x7c01) // up to infinity
	for i := range all {
		all[i] = gocl.Half(i)
		want[i] = gocl.HalfOf(-all[i].Float32() * 0.75)
	}
	dst := bufferOf(t, all)
	check(Map(ctx, dst, "x * a", Vars{"x": dst, "a": gocl.HalfOf(-0.75)}))
	wantContents(t, dst, want)

	// In halves, adding 1 to 2048 gives 2048.
	ones := bufferOf(t, slices.Repeat(halves(1), 5000))
	wantValue(t, "Sum", 5000, must(Sum(ctx, ones)), gocl.HalfOf(5000))
	counts := Slice(halves(9, 9))
	check(Histogram(ctx, counts, ones, "x", nil))
	wantContents(t, counts, halves(0, 5000))
	check(Scan(ctx, ones, ones, Plus))
	wantContents(t, Shape(ones, -1).Range(0, 4999, 5000), halves(5000))

	few := Slice(halves(1, -3, 2.5, -0.5))
	wantValue(t, "MinIndex", 4, must(MinIndex(ctx, few)), 1)
	check(Sort(ctx, few))
	wantContents(t, few, halves(-3, -0.5, 1, 2.5))
	check(Uniform(ctx, few, 5))
	for i, got := range contents(t, few) {
		wantValue(t, "Uniform", 4, got.Float32(), float32(plainBits(5, i, 2)>>5)/2048)
	}
}

func TestMinMaxAndAbsTakeAnyTypes(t *testing.T) {
	nan := float32(math.NaN())
	x, dst := []float32{-2.5, 0.25, 3, nan}, make([]float32, 4*4)
	nested := strings.Repeat("max(x, ", 30) + "0" + strings.Repeat(")", 30)
	check(Map(t.Context(), Shape(Slice(dst), 4, 4), "i < 4 ? "+nested+" : i < 8 ? abs(x) : i < 12 ? clamp(x, 0.0, 1.0) : min(max, x)",
		Vars{"x": x, "max": 1}))
	wantContents(t, Slice(dst), []float32{0, 0.25, 3, nan, 2.5, 0.25, 3, nan, 0, 0.25, 1, nan, -2.5, 0.25, 1, nan})

	wantValue(t, "an operator", 3, must(Reduce(t.Context(), Slice(x[:2]), Op{"max(abs(a), abs(b))", "0"})), 2.5)

	kept := make([]float32, 2)
	check(Map(t.Context(), Slice(kept), "clamp((float3)(x), 0.0f, 1.0f).x + add_sat(max(a, b), min(a, b)) + max((uchar2)(a, b), 150).y + add_sat(lut[0], lut[0])",
		Vars{"x": []float32{-1, 0.5}, "a": uint8(200), "b": uint8(100), "lut": Whole(Slice([]uint8{200}))}))
	wantContents(t, Slice(kept), []float32{255 + 150 + 255, 0.5 + 255 + 150 + 255})

	whole := make([]int64, 2)
	check(Map(t.Context(), Slice(whole), "(long)abs(s) + clamp(u, -5, 5) + max((int2)(1, 2), 0).y", Vars{"s": []int32{math.MinInt32, 3}, "u": []uint32{1, 9}}))
	wantContents(t, Slice(whole), []int64{1<<31 + 1 + 2, 3 + 5 + 2})

	signed := make([]float32, 8)
	check(Map(t.Context(), Shape(Slice(signed), 4, 2), "i < 2 ? (float)max(u, s) : i < 4 ? (float)max(s, u) : i < 6 ? (float)min(u, s) : (float)min(s, u)",
		Vars{"u": []uint64{1 << 63, 7}, "s": []int8{3, -2}}))
	wantContents(t, Slice(signed), []float32{1 << 63, 7, 1 << 63, 7, 3, -2, 3, -2})
}

func TestExpAndLogAreAsExactAsOpenCLRequires(t *testing.T) {
	x := randomBits[float32](large())
	for i := 0; i < len(x); i += 2 {
		x[i] = float32(i)/float32(len(x))*200 - 105
	}
	got := make([]float32, 2*len(x))
	check(Map(t.Context(), Shape(Slice(got), 2, -1), "row ? log(x) : exp(x)", Vars{"x": x, "row": Shape(Slice([]int8{0, 1}), 2, 1)}))
	for row, f := range []func(float64) float64{math.Exp, math.Log} {
		for i, value := range got[row*len(x):][:len(x)] {
			want := f(float64(x[i]))
			_, exponent := math.Frexp(want)
			mayFlush := !stateOf(device()).shape.serial() && min(math.Abs(want), math.Abs(float64(x[i]))) < 0x1p-126
			if !identical(value, float32(want)) && !mayFlush && !(math.Abs(float64(value)-want) <= math.Ldexp(3, max(exponent-24, -149))) {
				t.Fatalf("function %d of %v is %v, want %v", row, x[i], value, want)
			}
		}
	}
}
