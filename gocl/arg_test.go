package gocl_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

const numbers = `
typedef uint index_t;
typedef enum { OFF, ON } mode;
kernel void scalars(char a, uchar b, short c, ushort d, int e, index_t f, long g, ulong h, float i, mode j, global long* out) {
	long all[] = {a, b, c, d, e, f, g, h, i * 2, j};
	for (int k = 0; k < 10; k++) out[k] = all[k];
}
kernel void slices(global char* a, global uchar* b, global short* c, global ushort* d, global int* e, global index_t* f,
		global long* g, global ulong* h, global half* i, global void* j, global const int* absent) {
	*a += 1, *b += 1, *c += 1, *d += 1, *e += 1, *f += 1, *g += 1, *h += absent == 0;
	vstore_half(vload_half(0, i) + 1, 0, i);
	*(global uchar*)j += 1;
}
kernel void vectors(float3 a, int2 b, uchar16 c, global float3* out) { out[1] = out[0] + a + b.y + c.sf; }`

func TestScalarsConvertWhereTheyFit(t *testing.T) {
	type celsius float64
	k := kernel(t, numbers, "scalars")
	good := []any{-128, uint64(255), int8(-5), 65535, math.MinInt32, uintptr(math.MaxUint32), math.MinInt64, uint(1 << 62), celsius(1.5), 1}
	out := make([]int64, 10)
	mustDo(t, k.Run(ctx, gocl.Task(), append(good, out)...))
	wantSame(t, out, []int64{-128, 255, -5, 65535, math.MinInt32, math.MaxUint32, math.MinInt64, 1 << 62, 3, 1})
	for index, bad := range []any{128, -1, -32769, 65536, int64(math.MaxInt32 + 1), 1 << 32, uint64(1 << 63), int8(-1), 1<<24 + 1} {
		args := append(append([]any{}, good...), out)
		args[index] = bad
		wantError(t, k.Run(ctx, gocl.Task(), args...), fmt.Sprintf("argument %d", index+1), fmt.Sprint(bad, " does not fit"))
	}
	good[8] = 1e300
	wantError(t, k.Run(ctx, gocl.Task(), append(good, out)...), "1e+300 does not fit")
	good[8] = true
	wantError(t, k.Run(ctx, gocl.Task(), append(good, out)...), "bool does not match float")
}

func TestSlicesOfEachType(t *testing.T) {
	type id uint32
	a, b, c, d, e, f := []byte{1}, []uint8{2}, []int16{3}, []uint16{4}, []int32{5}, []id{6}
	g, h, i, j := []int{7}, []uint64{8}, []gocl.Half{gocl.HalfOf(1.5)}, []struct{ X, Y byte }{{9, 9}}
	mustDo(t, kernel(t, numbers, "slices").Run(ctx, gocl.Task(), a, b, c, d, e, f, g, h, i, j, gocl.Null))
	wantSame(t, []string{fmt.Sprint([]any{a, b, c, d, e, f, g, h, i[0].Float32(), j}...)}, []string{"[2] [3] [4] [5] [6] [7] [8] [9] 2.5 [{10 9}]"})
	wantError(t, kernel(t, numbers, "slices").Run(ctx, gocl.Task(), a, []int8{1}, c, d, e, f, g, h, i, j, gocl.Null), "int8 does not match uchar")
}

func TestDoubles(t *testing.T) {
	program, err := device(t).Build(ctx, `#pragma OPENCL EXTENSION cl_khr_fp64 : enable
		kernel void scale(global double4* v, double by) { v[get_global_id(0)] *= by; }`)
	if !device(t).Info().Double {
		wantError(t, err, "double")
		return
	}
	v := tabulate(1<<14+1, func(i int) float64 { return float64(i) })[1:] // off a double4's alignment
	mustDo(t, must(must(program, err).Kernel("scale")).Run(ctx, gocl.Over(len(v)/4), v, 1<<40+1))
	wantSame(t, v, tabulate(len(v), func(i int) float64 { return float64(i+1) * (1<<40 + 1) }))
}

func TestVectors(t *testing.T) {
	k := kernel(t, numbers, "vectors")
	out := []gocl.Float3{{1, 2, 3}, {}}
	mustDo(t, k.Run(ctx, gocl.Task(), [3]float32{10, 20, 30}, [2]int{0, 100}, gocl.Uchar16{15: 5}, out))
	wantSame(t, out[1][:3], []float32{116, 127, 138})
	wantError(t, k.Run(ctx, gocl.Task(), gocl.Float2{}, gocl.Int2{}, gocl.Uchar16{}, out), "gocl.Float2 does not match float3")
	wantError(t, k.Run(ctx, gocl.Task(), gocl.Float3{}, gocl.Int2{}, gocl.Uchar16{}, make([][3]float32, 4)), "room of 4 lanes")
}

type cell struct {
	Tag    byte
	_      [15]byte
	At     gocl.Float3
	Limits [2]struct{ Low, High int16 }
	Weight float32
	Rest   int32
}

const cells = `
#define SIDES 2
typedef float real;
struct range { short low, high; };
typedef struct __attribute__((aligned(16))) {
	uchar tag;
	float3 at;
#ifdef NEVER
	long unused;
#endif
	struct range limits[SIDES];
	real weight;
	int rest;
} Cell;
kernel void weigh(global Cell* cells, Cell unit) {
	global Cell* c = cells + get_global_id(0);
	c->weight = c->at.z * unit.weight + c->limits[1].high + c->tag;
}`

func TestStructsWithTheKernelsLayout(t *testing.T) {
	k := kernel(t, cells, "weigh")
	all := []cell{{Tag: 1, At: gocl.Float3{0, 0, 2}}, {Tag: 2}}
	all[1].Limits[1].High = 40
	mustDo(t, k.Run(ctx, gocl.Over(2), all, cell{Weight: 10}))
	wantSame(t, []float32{all[0].Weight, all[1].Weight}, []float32{21, 42})
	param := k.Params()[0]
	layout := fmt.Sprint(param.Name, param.TypeName, param.Kind, param.Type.Size, param.Type.Align)
	for _, f := range param.Type.Fields {
		layout += fmt.Sprintf(", %s %s[%d]@%d", f.Name, f.Type.Name, f.Count, f.Offset)
	}
	wantSame(t, []string{layout}, []string{"cellsCell*global 48 16, tag uchar[0]@0, at float3[0]@16, limits struct range[2]@32, weight float[0]@40, rest int[0]@44"})
}

func TestStructsWithAnotherLayoutAreRefusedByField(t *testing.T) {
	type head struct {
		Tag byte
		_   [15]byte
		At  gocl.Float3
	}
	for want, value := range map[string]any{
		"field At is at offset 4, but the kernel's at is at 16": struct {
			Tag byte
			At  gocl.Float3
		}{},
		"field Weight is at offset 44": struct {
			head
			Limits [4]int16
			Other  float32
			Weight float32
		}{},
		"field Mass (int32 at offset 40) does not match the kernel's weight (float at offset 40)": struct {
			head
			Limits     [4]int16
			Mass, Rest int32
		}{},
		"field Extra (int32 at offset 48) matches nothing of the kernel's, and it has 52 bytes where Cell has 48": struct {
			cell
			Extra int32
		}{},
		"holds a Go pointer in field Inner.Name": struct{ Inner struct{ Name string } }{},
		"float32 does not match Cell":            float32(1),
	} {
		wantError(t, kernel(t, cells, "weigh").Run(ctx, gocl.Task(), []cell{{}}, value), "argument 2 (unit Cell)", want)
	}
}

func TestTypedefHasTheLayoutOfItsStruct(t *testing.T) {
	type awkward struct {
		ID     uint16
		Global [4]float32 // a keyword, and off a vector's alignment
		Flag   bool
		Cell   cell
		Grid   [2][3]int64
		Last   int8
	}
	typedef := must(gocl.Typedef[awkward]("Awkward"))
	k := kernel(t, typedef+"kernel void k(global Awkward* a) { a[1].grid[1][2] = a[1].id + a[1].global_[3] + a[1].cell.limits[1].high; }", "k")
	values := []awkward{1: {ID: 1, Global: [4]float32{3: 20}}}
	values[1].Cell.Limits[1].High = 300
	mustDo(t, k.Run(ctx, gocl.Task(), values))
	wantSame(t, values[1].Grid[1][:], []int64{0, 0, 321})
	if !strings.Contains(must(gocl.Typedef[cell]("Cell")), "float3 at;") {
		t.Error("an aligned vector was not written as one")
	}
	wantError(t, errorOf(gocl.Typedef[cell]("x; evil")), "cannot name a type")
	wantError(t, errorOf(gocl.Typedef[int]("T")), "not a struct")
}

func TestHalfRoundTripsAndRoundsToEven(t *testing.T) {
	for bits := range 0x7c00 {
		h, next := gocl.Half(bits), gocl.Half(bits+1)
		middle := (h.Float32() + min(next.Float32(), 65536)) / 2
		got := []gocl.Half{
			gocl.HalfOf(h.Float32()), gocl.HalfOf(-h.Float32()), gocl.HalfOf(middle),
			gocl.HalfOf(math.Nextafter32(middle, 0)), gocl.HalfOf(math.Nextafter32(middle, 1e9)),
		}
		wantSame(t, got, []gocl.Half{h, h | 0x8000, next &^ 1, h, next})
	}
	wantSame(t, []float32{gocl.Half(0x3c00).Float32(), gocl.Half(1).Float32(), gocl.Half(0x7bff).Float32()}, []float32{1, 0x1p-24, 65504})
	if nan := gocl.HalfOf(float32(math.NaN())).Float32(); !math.IsNaN(float64(nan)) {
		t.Errorf("NaN became %v", nan)
	}
}

func TestAStructThatEndsInPaddingPassesByValue(t *testing.T) {
	type pair struct {
		Wide   int64
		Narrow int32
	}
	k := kernel(t, `typedef struct { long wide; int narrow; } pair;
		kernel void sum(pair a, int between, pair b, global long* out) { *out = a.wide + a.narrow + between + b.wide + b.narrow; }`, "sum")
	out := make([]int64, 1)
	mustDo(t, k.Run(ctx, gocl.Task(), pair{1 << 40, 2}, 30, pair{400, 5000}, out))
	wantSame(t, out, []int64{1<<40 + 5432})
}
