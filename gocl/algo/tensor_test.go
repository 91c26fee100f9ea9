package algo

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func placesOf(l layout) (places []int) {
	for _, at := range positions(l.dims) {
		place := l.offset
		for a := range at {
			place += at[a] * l.strides[a]
		}
		places = append(places, place)
	}
	return places
}

func smallView(t *testing.T, random *rand.Rand) view[uint8] {
	dims := make([]int, random.IntN(5))
	for a := range dims {
		dims[a] = 1 + random.IntN(4)
	}
	f := randomForm(random, len(dims))
	f.onHost = true
	return viewOf(t, f, dims, randomBits[uint8])
}

// A reshape must succeed just when some strides give the same places.
func TestViewsPlaceTheirElements(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 3000 {
		v := smallView(t, random)
		if got := placesOf(v.layout); !slices.Equal(got, v.places) {
			t.Fatalf("%+v has the places %v, want %v", v.layout, got, v.places)
		}
		var dims []int
		for left := v.Len(); left > 1 && len(dims) < maxAxes-1; {
			if length := 1 + random.IntN(left); left%length == 0 {
				dims, left = append(dims, length), left/length
			}
		}
		dims = append(dims, v.Len()/sizeOf(dims))
		only := rowMajor(dims...)
		for a, stride := range only.strides {
			only.offset, only.strides[a] = v.places[0], v.places[stride%v.Len()]-v.places[0]
		}
		reshaped := v.Reshape(withLength(dims, random.IntN(len(dims)), -1)...)
		if (reshaped.err == nil) != slices.Equal(placesOf(only), v.places) ||
			reshaped.err == nil && !slices.Equal(placesOf(reshaped.layout), v.places) {
			t.Fatalf("%+v as %v gives %+v, %v", v.layout, dims, reshaped.layout, reshaped.err)
		}
	}
}

func TestViewsThatInterleaveShareNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 3000 {
		v := smallView(t, random)
		a := operand{layout: v.layout, typ: numberOf[uint8]()}
		b, shift := a, random.IntN(len(v.backing))
		b.offset += shift
		shares := slices.ContainsFunc(v.places, func(place int) bool { return slices.Contains(v.places, place+shift) })
		if a.interleavesWith(b) == shares {
			t.Fatalf("%+v shares an element with itself moved by %d: %v", v.layout, shift, shares)
		}
	}
}

func TestShapesThatDoNotFit(t *testing.T) {
	ctx, six := t.Context(), Slice([]uint32{1, 2, 3, 4, 5, 6})
	m, indices := Shape(six, 2, 3), Slice(make([]int64, 2))
	read := func(v Tensor[uint32]) error { return errorOf(Sum(ctx, v)) }
	for want, err := range map[string]error{
		"the shape [4 2] does not fit the 6 elements of [6]":               read(Shape(six, 4, 2).Transpose().Range(0, 0, 9)),
		"the shape [-1 -1] does not fit":                                   read(Shape(six, -1, -1)),
		"the shape [-2 -3] does not fit":                                   read(Shape(six, -2, -3)),
		"does not fit the 0 elements":                                      read(Shape(Slice([]uint32{}), 0, math.MaxInt, 2)),
		"more than 8 axes":                                                 read(Shape(six, 1, 1, 1, 1, 1, 1, 1, 1, 6)),
		"[3 2] cannot take the shape [6] without a copy":                   read(m.Transpose().Reshape(6)),
		"each axis of the shape [2 3] once, not [1 -1]":                    read(m.Transpose(1, -1)),
		"each axis of the shape [2 3] once, not [0]":                       read(m.Transpose(0)),
		"[1, 4) is out of range for axis 1":                                read(m.Range(1, 1, 4)),
		"[2, 3) is out of range for axis 0":                                read(m.Index(0, 2)),
		"the shape [2 3] has no axis -3":                                   read(m.Range(-3, 0, 1)),
		"src: want a number":                                               read(Tensor[uint32]{}.Transpose()),
		"y has the shape [3 2], which does not fit the shape [2 3] of x":   Map(ctx, m, "x + y", Vars{"x": m, "y": m.Transpose()}),
		"x has the shape [2 3], which does not fit the shape [1 3] of dst": Map(ctx, m.Range(0, 0, 1), "x", Vars{"x": m}),
		"dst has the shape [1 2], want [2]":                                ReduceAxis(ctx, m.Range(0, 0, 1).Range(1, 0, 2), m, 1, Plus),
		"dst has 6 elements, want 3: the shapes [6] and [3]":               ReduceAxis(ctx, six, m, 0, Plus),
		"the shape [2 3] has no axis 2":                                    MaxIndexAxis(ctx, indices, m, 2),
		"dst has the shape [3 2], want [2 3]":                              Scan(ctx, m.Transpose(), m, Plus),
		"y has the shape [3 2], want [2 3]":                                errorOf(Dot(ctx, m, m.Transpose())),
		"k is 4, but must be from 0 to the last length of the shape [2 3]": TopK(ctx, six, indices, m, 4),
		"indices has the shape [2 1], which does not fit the shape [3 2]":  Gather(ctx, six, m.Transpose(), Shape(indices, 2, 1), 1),
		"src has the shape [2 3], which does not fit the shape [2 2]":      Scatter(ctx, m, m, indices, 1),
		"indices must be integers":                                         Gather(ctx, six, six, Slice(make([]gocl.Half, 6)), 0),
		"dst has 6 elements, want 1":                                       device().Do(ctx, SumCommand(six, m)),
		"dst has 5 elements, want 6":                                       m.Read(ctx, make([]uint32, 5)),
	} {
		if !errors.Is(err, gocl.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := MinIndexAxis(ctx, indices, m.Range(1, 0, 0), 1); !errors.Is(err, ErrEmpty) {
		t.Errorf("an empty axis gives %v, want ErrEmpty", err)
	}
	wantContents(t, six, []uint32{1, 2, 3, 4, 5, 6})
}

func TestMapBroadcasts(t *testing.T) {
	cases := slices.Concat(
		alike(viewCase{axis: 1}, []int{3, 40000}, []int{1001, 3}, []int{0, 3}),
		alike(viewCase{axis: 0, src: form{order: []int{2, 0, 1}}, dst: form{margin: 1, onHost: true}}, []int{3, 70, 45}))
	forViews(t, cases, func(t *testing.T, c viewCase) {
		x, dst := viewOf(t, c.src, c.dims, randomBits[uint32]), viewOf(t, c.dst, c.dims, randomBits[uint32])
		kept, last := viewOf(t, form{}, withLength(c.dims, c.axis, 1), randomBits[int8]), viewOf(t, form{}, c.dims[len(c.dims)-1:], randomBits[uint32])
		check(Map(t.Context(), dst.Tensor, "x * kept + last + own + i", Vars{"x": x.Tensor, "kept": kept.Tensor, "last": last.array, "own": dst.Tensor}))
		var sum uint32
		for i, at := range positions(c.dims) {
			dst.set(at, x.at(at)*uint32(kept.at(at))+last.at(at)+dst.at(at)+uint32(i))
			sum += x.at(at) * uint32(kept.at(at))
		}
		dst.verify(t)
		wantValue(t, "MapReduce", x.Len(), must(MapReduce[uint32](t.Context(), Plus, "x * kept", Vars{"x": x.Tensor, "kept": kept.Tensor})), sum)
	})
}

// The inputs are read as they were before the call.
func TestOverlappingViews(t *testing.T) {
	const n = 67
	before := randomBits[uint32](n * n)
	for name, array := range map[string]func() Array[uint32]{
		"buffer": func() Array[uint32] { return bufferOf(t, before) },
		"slice":  func() Array[uint32] { return Slice(slices.Clone(before)) },
	} {
		t.Run(name, func(t *testing.T) {
			m, want := Shape(array(), n, n), make([]uint32, n*n)
			check(Map(t.Context(), m, "x", Vars{"x": m.Transpose()}))
			check(Map(t.Context(), m, "x", Vars{"x": m.Transpose()}))
			wantContents(t, m, before)

			check(Map(t.Context(), m.Range(0, 1, n), "x", Vars{"x": m.Range(0, 0, n-1)}))
			wantContents(t, m, slices.Concat(before[:n], before[:n*n-n]))

			m = Shape(array(), n, n)
			check(ReduceAxis(t.Context(), m.Index(0, 1), m, 1, Plus))
			copy(want, before)
			clear(want[n : 2*n])
			for i, x := range before {
				want[n+i/n] += x
			}
			wantContents(t, m, want)
		})
	}
}

func TestOverlappingBuffers(t *testing.T) {
	ctx, whole := t.Context(), bufferOf(t, []uint32{1, 2, 3, 4, 5, 6})
	part := func(low, high int) *gocl.Buffer[uint32] { return must(must(whole.Slice(0, 6)).Slice(low, high)) }
	check(Map(ctx, part(1, 4), "x", Vars{"x": part(0, 3)}))
	wantContents(t, whole, []uint32{1, 1, 2, 3, 5, 6})
	check(Scan(ctx, part(2, 5), part(0, 3), Plus))
	wantContents(t, whole, []uint32{1, 1, 1, 2, 4, 6})
	wantValue(t, "kept", 6, must(Filter(ctx, part(0, 2), whole, "x > limit", Vars{"limit": 2})), 2)
	wantContents(t, whole, []uint32{4, 6, 1, 2, 4, 6})
	if err := SortByKey(ctx, part(0, 3), part(2, 5)); !errors.Is(err, gocl.ErrInvalid) {
		t.Errorf("two destinations that overlap give %v", err)
	}
}

func TestReduceAxis(t *testing.T) {
	cases := slices.Concat(
		alike(viewCase{axis: 1}, []int{3, 40000}, []int{1001, 3}, []int{4, 0}, []int{0, 4}),
		alike(viewCase{axis: 0}, []int{20001, 3}, []int{600, 1100}, []int{3, 1100}),
		alike(viewCase{axis: 1, src: form{margin: 1}, dst: form{margin: 1}}, []int{3, 40, 33}))
	forViews(t, cases, func(t *testing.T, c viewCase) {
		x, dst := viewOf(t, c.src, c.dims, randomBits[uint32]), viewOf(t, c.dst, withLength(c.dims, c.axis, 1), randomBits[uint32])
		check(ReduceAxis(t.Context(), dst.Tensor, x.Tensor, c.axis, Plus))
		for _, at := range positions(dst.dims) {
			var sum uint32
			for _, value := range x.along(c.axis, at) {
				sum += value
			}
			dst.set(at, sum)
		}
		dst.verify(t)
	})
}

// firstGreatest is MaxIndex in plain Go.
func firstGreatest(s []float32) int64 {
	greatest := slices.Max(s)
	return int64(slices.IndexFunc(s, func(x float32) bool { return x == greatest || math.IsNaN(float64(x)) }))
}

// withTies gives numbers that repeat, among them the least float and a rare NaN.
func withTies(n int) []float32 {
	s := make([]float32, n)
	for i, x := range randomBits[uint16](n) {
		s[i] = []float32{float32(x % 999), float32(math.Inf(-1))}[x%7/4]
		if x == 4242 || x == 77 {
			s[i] = float32(math.NaN())
		}
	}
	return s
}

func TestMaxIndexAxis(t *testing.T) {
	cases := slices.Concat(alike(viewCase{axis: 1}, []int{3, 40000}), alike(viewCase{axis: 0}, []int{600, 110}))
	forViews(t, cases, func(t *testing.T, c viewCase) {
		if c.dims = slices.Clone(c.dims); c.dims[c.axis] == 0 {
			c.dims[c.axis]++
		}
		x, dst := viewOf(t, c.src, c.dims, withTies), viewOf(t, c.dst, without(c.dims, c.axis), randomBits[int64])
		check(MaxIndexAxis(t.Context(), dst.Tensor, x.Tensor, c.axis-len(c.dims)))
		for _, at := range positions(withLength(c.dims, c.axis, 1)) {
			dst.set(without(at, c.axis), firstGreatest(x.along(c.axis, at)))
		}
		dst.verify(t)
		if x.Len() > 0 && *randomViews > 0 {
			wantValue(t, "MaxIndex", x.Len(), int64(must(MaxIndex(t.Context(), x.Tensor))), firstGreatest(contents(t, x.Tensor)))
		}
	})
}

func TestColumnSumsAreAccurate(t *testing.T) {
	const columns = 16
	s, rows := slices.Repeat([]float32{0.1}, large()/columns*columns), large()/columns
	sums := make([]float32, columns)
	check(ReduceAxis(t.Context(), Slice(sums), Shape(bufferOf(t, s), rows, columns), 0, Plus))
	if want := float64(s[0]) * float64(rows); math.Abs(float64(sums[3])-want) > 1e-6*want {
		t.Errorf("a column's sum is %v, want %v", sums[3], want)
	}
}

func TestScanRows(t *testing.T) {
	cases := slices.Concat(alike(viewCase{}, []int{3, 20001}, []int{1001, 3}, []int{70, 100}, []int{2, 0}, []int{0, 9000}, []int{2, 4096}),
		alike(viewCase{src: form{order: []int{1, 0}}, dst: form{order: []int{1, 0}}}, []int{45, 70}))
	forViews(t, cases, func(t *testing.T, c viewCase) {
		x, dst := viewOf(t, c.src, c.dims, randomBits[uint32]), viewOf(t, c.dst, c.dims, randomBits[uint32])
		scan, shift := Scan[uint32], 0
		if x.Len()%2 == 1 {
			scan, shift = ExclusiveScan[uint32], 1
		}
		check(scan(t.Context(), dst.Tensor, x.Tensor, Plus))
		var sum uint32
		for _, at := range positions(c.dims) {
			if at[len(at)-1] == 0 {
				sum = 0
			}
			sum += x.at(at)
			dst.set(at, sum-uint32(shift)*x.at(at))
		}
		dst.verify(t)
	})
}

// The flat algorithms take a view in row-major order.
func TestFlatAlgorithmsOnViews(t *testing.T) {
	cases := alike(viewCase{src: form{order: []int{1, 0}}, dst: form{order: []int{1, 0}}}, []int{45, 70})
	forViews(t, cases, func(t *testing.T, c viewCase) {
		ctx := t.Context()
		x, dst := viewOf(t, c.src, c.dims, randomBits[uint32]), viewOf(t, c.dst, c.dims, randomBits[uint32])
		flat := make([]uint32, x.Len())
		check(Uniform(ctx, Slice(flat), 9))
		check(Uniform(ctx, dst.Tensor, 9))
		kept, counts := 0, make([]uint32, 7)
		for _, at := range positions(c.dims) {
			if counts[x.at(at)%7]++; x.at(at) > 1<<31 {
				flat[kept] = x.at(at)
				kept++
			}
		}
		wantValue(t, "Filter", x.Len(), must(Filter(ctx, dst.Tensor, x.Tensor, "x > limit", Vars{"limit": 1 << 31})), kept)
		for i, at := range positions(c.dims) {
			dst.set(at, flat[i])
		}
		dst.verify(t)
		got := Slice(make([]uint32, 7))
		check(Histogram(ctx, got, x.Tensor, "x % 7", nil))
		wantContents(t, got, counts)
	})
}
