package algo

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/gocl/gocl/gocl"
)

func errorOf[T any](_ T, err error) error { return err }

func TestMistakesPointIntoTheExpression(t *testing.T) {
	ctx, s := t.Context(), Slice([]uint32{1, 2})
	for where, err := range map[string]error{
		"expression:1:5": Map(ctx, s, "x + y", Vars{"x": s}),
		"expression:1:4": Map(ctx, Slice([]uint32{}), "i +", nil),
		"expression:2:3": errorOf(Filter(ctx, s, s, "x > 1 &&\r\n  nothing", nil)),
		"expression:1:2": Histogram(ctx, s, s, "x; }", nil),
		"operator:1:5":   Scan(ctx, s, s, Op{"a + c", "0"}),
		"identity:1:1":   errorOf(Reduce(ctx, s, Op{"a + b", "zero"})),
	} {
		var build *gocl.BuildError
		if !errors.As(err, &build) || len(build.Diagnostics) == 0 {
			t.Errorf("%s: got %v, want a BuildError with diagnostics", where, err)
		} else if d := build.Diagnostics[0]; fmt.Sprintf("%s:%d:%d", d.File, d.Line, d.Column) != where {
			t.Errorf("got %+v, want it at %s", d, where)
		}
	}
}

func TestBadInput(t *testing.T) {
	ctx, two, three := t.Context(), Slice([]uint32{1, 2}), Slice([]uint32{1, 2, 3})
	other := must(gocl.Open())
	defer other.Close()
	many := Vars{}
	for i := range maxVars + 1 {
		many[fmt.Sprint("v", i)] = i
	}
	for want, err := range map[string]error{
		`"a) { evil" in Vars is no name`: Map(ctx, two, "1", Vars{"a) { evil": 1}),
		`"é" in Vars is no name`:         Map(ctx, two, "1", Vars{"é": 1}),
		`"" in Vars is no name`:          Map(ctx, two, "1", Vars{"": 1}),
		`"i" in Vars is reserved`:        Map(ctx, two, "1", Vars{"i": 1}),
		`"half" in Vars is reserved`:     Map(ctx, two, "1", Vars{"half": 1}),
		`"x" in Vars is reserved`:        errorOf(Filter(ctx, two, two, "x", Vars{"x": 1})),
		"over the limit of 64":           Map(ctx, two, "1", many),
		"got string":                     Map(ctx, two, "1", Vars{"v": "text"}),
		"got []bool":                     Map(ctx, two, "1", Vars{"v": []bool{true, true}}),
		"got *gocl.Buffer[[2]float32]":   Map(ctx, two, "1", Vars{"v": must(gocl.NewBuffer[[2]float32](device(), 2))}),
		"keys: want a number":            Sort[uint32](ctx, nil),
		"src: the buffer is nil":         errorOf(Sum(ctx, (*gocl.Buffer[uint32])(nil))),
		"v has 3 elements, want 2":       Map(ctx, two, "v", Vars{"v": three}),
		"y has 3 elements, want 2":       errorOf(Dot(ctx, two, three)),
		"dst has 2 elements, want 3":     Scan(ctx, two, three, Plus),
		"values has 3 elements, want 2":  SortByKey(ctx, two, three),
		"keys and values overlap":        SortByKey(ctx, two, two),
		"needs both its Expr":            Scan(ctx, two, two, Op{}),
		"no array in Vars":               errorOf(MapReduce[int32](ctx, Plus, "i", nil)),
		"src is on another":              Scan(ctx, bufferOf(t, []uint32{1}), SliceOn(other, []uint32{1}), Plus),
		"NUL":                            Map(ctx, two, "1\x00", nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	wantContents(t, two, []uint32{1, 2})
}

func TestErrorKinds(t *testing.T) {
	ctx, closed := t.Context(), bufferOf(t, []uint32{2, 1})
	check(closed.Close())
	canceled, cancel := context.WithCancel(ctx)
	cancel()
	tight := must(gocl.Open(gocl.WithMemoryBudget(1 << 20)))
	defer tight.Close()
	for i, c := range []struct{ got, want error }{
		{errorOf(Min(ctx, Slice([]float32{}))), ErrEmpty},
		{errorOf(MaxIndex(ctx, Slice([]float32{}))), ErrEmpty},
		{SortByKey(ctx, Slice([]uint32{2, 1}), Slice([]uint32{1})), gocl.ErrInvalid},
		{Sort(ctx, closed), gocl.ErrClosed},
		{errorOf(Sum(ctx, closed)), gocl.ErrClosed},
		{Sort(canceled, Slice([]uint32{2, 1})), context.Canceled},
		{Sort(ctx, SliceOn(tight, make([]uint32, 1<<20))), gocl.ErrOutOfMemory},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
}

func TestNoDoublePrecision(t *testing.T) {
	single := stateOf(device()).shape
	defer useShape(single)
	single.double = false
	useShape(single)
	s := Slice([]float32{1, 2})
	check(Map(t.Context(), s, "a * x", Vars{"a": 0.1, "x": s}))
	wantContents(t, s, []float32{0.1, 0.2})
	for _, err := range []error{
		Normal(t.Context(), Slice([]float64{0}), 1),
		Map(t.Context(), Slice([]float32{0}), "a", Vars{"a": 1e300}),
		Map(t.Context(), Slice([]int64{0}), "a * x", Vars{"a": 0.1, "x": []int64{1 << 40}}),
	} {
		if !errors.Is(err, gocl.ErrUnsupported) {
			t.Errorf("got %v, want ErrUnsupported", err)
		}
	}
}

func TestNothingIsKept(t *testing.T) {
	dev := must(gocl.Open(gocl.WithoutCache()))
	for n := range 2 * maxSpares {
		s := SliceOn(dev, make([]uint32, n+1))
		must(Filter(t.Context(), s, s, "x > limit", Vars{"limit": 10}))
	}
	if alive := dev.Stats().Buffers; alive > maxSpares {
		t.Errorf("%d scratch buffers are still alive", alive)
	}
	check(dev.Close())
	closed := weak.Make(dev)
	runtime.GC()
	runtime.GC()
	if closed.Value() != nil {
		t.Error("the closed device is still reachable")
	}
}
