package gocl_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func execute(source, name string, args ...any) ([]float32, error) {
	return gocl.Execute(source, name, gocl.Best, gocl.Best, args...)
}

func TestExecuteRunsExactlyOneWorkItemForEachElement(t *testing.T) {
	for _, n := range []int{0, 1, 7, 256, 1023, 1025, 4099, 65_536, 300_007} {
		in := random(n + 1)
		wantSame(t, must(execute(common, "square", in[:n])), squaresOf(in[:n]))
		wantSame(t, must(execute(common, "square", in[1:])), squaresOf(in[1:]))
	}
}

func TestExecuteChangesNoArgumentAndZeroesWhatIsSkipped(t *testing.T) {
	for _, n := range routeSizes {
		in := random(n)
		want := tabulate(n, func(i int) float32 { return in[i] * float32(i%2) })
		for range 3 {
			must(execute(common, "square", in)) // leaves data in the pool and in Go's heap
			wantSame(t, must(execute(common, "scribble", in)), want)
		}
		wantSame(t, in, random(n))
	}
}

func TestExecuteSeesThroughHiddenWrites(t *testing.T) {
	const source = `
		#define CLEAR(x) x = 0
		void clear(global float* p) { *p = 0; }
		kernel void by_macro(global float* in, global float* out) { CLEAR(in[get_global_id(0)]); }
		kernel void by_address(global float* in, global float* out) { clear(&(in[get_global_id(0)])); }
		kernel void by_cast(global const float* in, global float* out) { ((global float*)in)[get_global_id(0)] = 0; }`
	for _, name := range []string{"by_macro", "by_address", "by_cast"} {
		in := random(1 << 16)
		wantSame(t, must(execute(source, name, in)), make([]float32, len(in)))
		wantSame(t, in, random(len(in)))
	}
}

func TestExecuteCountsInTheParametersType(t *testing.T) {
	const source = `
		typedef float4 quad;
		kernel void sums(global const quad* in, global float2* out) { out[get_global_id(0)] = in[get_global_id(0)].lo + in[get_global_id(0)].hi; }`
	in := []float32{1, 2, 3, 4, 5, 6, 7, 8}
	wantSame(t, must(execute(source, "sums", in)), []float32{4, 6, 12, 14})
	wantSame(t, must(gocl.ExecuteAs[gocl.Float2](source, "sums", gocl.Best, gocl.Best, []gocl.Float4{{1, 2, 3, 4}})), []gocl.Float2{{4, 6}})
	wantError(t, errorOf(execute(source, "sums", in[:7])), "7 elements are not a whole number of float4")
	// Off the vector's alignment, and large enough to be used in place if it were on it.
	long := random(1<<18 + 1)[1:]
	wantSame(t, must(execute(source, "sums", long)), tabulate(len(long)/2, func(i int) float32 { return long[i/2*4+i%2] + long[i/2*4+i%2+2] }))
}

func TestExecuteWithAGrid(t *testing.T) {
	in := random(8)
	wantSame(t, must(execute(common, "square", gocl.Over(3), in)), squaresOf(in[:3]))
	wantSame(t, must(execute(common, "square", in, gocl.Over(2).Offset(1))), []float32{0, in[1] * in[1], in[2] * in[2]})
	wantSame(t, must(execute(common, "square", in, gocl.Over(0))), nil)
	wantSame(t, must(execute(common, "square", in, gocl.Over(3, 1, 1))), squaresOf(in[:3]))
}

func TestExecuteNamesWhatIsWrong(t *testing.T) {
	const source = `
		kernel void scale(global const float* a, uint count, global const float* b, global float* out) {}
		kernel void no_result(global const float* a) {}
		kernel void no_params() {}
		kernel void ints(global int* out) {}`
	in := random(4)
	for want, err := range map[string]error{
		"gocl: scale: argument 2 (count uint): -1 does not fit":        errorOf(execute(source, "scale", in, -1, in)),
		"argument 2 (count uint): a float never becomes an integer":    errorOf(execute(source, "scale", in, 1.0, in)),
		"argument 3 (b float*): missing: the kernel takes 3 arguments": errorOf(execute(source, "scale", in, 1)),
		"one too many": errorOf(execute(source, "scale", in, 1, in, in)),
		"argument 1 (a float*): float64 does not match float":       errorOf(execute(source, "scale", []float64{1}, 1, in)),
		"argument 1 (a float*): wants a slice or a buffer, got int": errorOf(execute(source, "scale", 1, 1, in)),
		"argument 1 (a float*): nil is no argument":                 errorOf(execute(source, "scale", nil, 1, in)),
		"string holds a Go pointer":                                 errorOf(execute(source, "scale", in, "4", in)),
		"it has 3 elements but a has 4; pass slices of one length":  errorOf(execute(source, "scale", in, 1, in[1:])),
		"only the last parameter is an output":                      errorOf(execute(source, "scale", gocl.Out(in), 1, in)),
		"set them with Over":                                        errorOf(execute(source, "scale", gocl.Null, 1, gocl.Null)),
		"more than one Grid":                                        errorOf(execute(source, "ints", gocl.Over(1), gocl.Over(1))),
		"must be a writable global pointer":                         errorOf(execute(source, "no_result", gocl.Over(1))),
		"no parameter for its result":                               errorOf(execute(source, "no_params")),
		"ask for its own type with ExecuteAs":                       errorOf(execute(source, "ints", gocl.Over(1))),
		`no kernel named "cube"; the program has square, increment`: errorOf(execute(common, "cube", in)),
		"NUL byte on line 2":                                        errorOf(execute("\n\x00", "k")),
		"the program has no kernels":                                errorOf(execute("", "k")),
		"in one allocation":                                         errorOf(execute(common, "square", in, gocl.Over(int(device(t).Info().MaxAlloc/4)&^1023+1024))),
		"too large":                                                 errorOf(execute(common, "square", in, gocl.Over(1<<40, 1<<40))),
		"no device at platform 99, device 0; there is ":             errorOf(gocl.Execute(common, "square", 99, 0, in)),
		"no device at platform 0, device -1":                        errorOf(gocl.Execute(common, "square", 0, -1, in)),
		"*int holds a Go pointer":                                   errorOf(gocl.ExecuteAs[*int](common, "square", 0, 0, in)),
	} {
		wantError(t, err, want)
	}
	var arg *gocl.ArgError
	if err := errorOf(execute(source, "scale", in, -1, in)); !errors.As(err, &arg) {
		t.Fatalf("got %v, want an ArgError", err)
	}
	wantSame(t, []any{arg.Kernel, arg.Index, arg.Param, arg.Want, arg.Got}, []any{"scale", 1, "count", "uint", "int"})
	wantSame(t, must(execute(common, "square", in)), squaresOf(in))
}

func TestExecuteBuildsOnceForManyCallers(t *testing.T) {
	source := fmt.Sprintf("%s // %p", common, t)
	must(execute(common, "square", random(1)))
	before := gocl.Stats()
	var callers sync.WaitGroup
	for i := range 200 {
		callers.Go(func() {
			in := random(1 + i%9)
			if got, err := execute(strings.Clone(source), "square", in); err != nil || !slices.Equal(got, squaresOf(in)) {
				t.Errorf("caller %d got %v, %v", i, got, err)
			}
		})
	}
	callers.Wait()
	after := gocl.Stats()
	wantSame(t, []int64{after.Builds + after.DiskCacheHits - before.Builds - before.DiskCacheHits}, []int64{1})
}

func TestExecuteNoticesAnEditedInclude(t *testing.T) {
	header := filepath.Join(t.TempDir(), "value.h")
	source := fmt.Sprintf("#include %q\nkernel void k(global float* out) { *out = VALUE; }", header)
	for _, value := range []float32{1, 2} {
		mustDo(t, os.WriteFile(header, fmt.Appendf(nil, "#define VALUE %v", value), 0o600))
		wantSame(t, must(execute(source, "k", gocl.Task())), []float32{value})
	}
}

func TestWarmExecuteAllocatesLittleMoreThanItsResult(t *testing.T) {
	args := []any{random(64)}
	if allocations := testing.AllocsPerRun(200, func() { must(execute(common, "square", args...)) }); allocations > 1+raceAllocations {
		t.Errorf("%v allocations a call", allocations)
	}
}

const pictures = `
kernel void mirror(read_only image2d_t in, write_only image2d_t out) {
	int2 at = {get_global_id(0), get_global_id(1)};
	write_imagef(out, at, read_imagef(in, (int2)(get_image_width(in) - 1 - at.x, at.y)));
}
kernel void brighter(read_only image2d_t a, read_only image2d_t b, write_only image2d_t out) {
	int2 at = {get_global_id(0), get_global_id(1)};
	if (at.y != 1) write_imagef(out, at, max(read_imagef(a, at), read_imagef(b, at)));
}`

func noise(r image.Rectangle) *image.RGBA {
	img := image.NewRGBA(r)
	for i, v := range random(len(img.Pix)) {
		img.Pix[i] = byte(int(v))
	}
	return img
}

func wantPixels(t *testing.T, got *image.RGBA, bounds image.Rectangle, want func(x, y int) color.RGBA) {
	t.Helper()
	wantSame(t, []image.Rectangle{got.Rect}, []image.Rectangle{bounds})
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if got.RGBAAt(x, y) != want(x, y) {
				t.Fatalf("pixel (%d, %d) is %v, want %v", x, y, got.RGBAAt(x, y), want(x, y))
			}
		}
	}
}

func executeImage(name string, args ...any) (*image.RGBA, error) {
	return gocl.ExecuteImage(pictures, name, gocl.Best, gocl.Best, args...)
}

func TestExecuteImageKeepsBytesAndBounds(t *testing.T) {
	whole := noise(image.Rect(-7, -3, 600, 400))
	for _, r := range []image.Rectangle{whole.Rect, image.Rect(-2, 1, 9, 6), image.Rect(3, 3, 4, 4), {}} {
		in := whole.SubImage(r).(*image.RGBA)
		wantPixels(t, must(executeImage("mirror", in)), r, func(x, y int) color.RGBA { return in.RGBAAt(r.Min.X+r.Max.X-1-x, y) })
	}
}

func TestExecuteImageTakesItsBoundsFromTheLastImageOrAGrid(t *testing.T) {
	a, b := noise(image.Rect(0, 0, 12, 9)), image.NewGray(image.Rect(5, 5, 15, 9))
	want := func(x, y int) color.RGBA {
		if y == 1 {
			return color.RGBA{}
		}
		c := a.RGBAAt(x, y)
		c.A = 255
		return c
	}
	wantPixels(t, must(executeImage("brighter", a, b)), b.Rect, func(x, y int) color.RGBA { return want(x-5, y-5) })
	wantPixels(t, must(executeImage("brighter", a, gocl.Over(3, 2), b)), image.Rect(0, 0, 3, 2), want)
}

func TestExecuteImageNamesWhatIsWrong(t *testing.T) {
	tooWide := device(t).Info().MaxImage2D[0] + 1
	for want, err := range map[string]error{
		"the image is nil":               errorOf(executeImage("mirror", (*image.RGBA)(nil))),
		"fewer pixels than its bounds":   errorOf(executeImage("mirror", &image.RGBA{Pix: make([]byte, 8), Stride: 8, Rect: image.Rect(0, 0, 2, 2)})),
		"more than any device allows":    errorOf(executeImage("mirror", image.White)),
		fmt.Sprint("width of ", tooWide): errorOf(executeImage("mirror", image.NewGray(image.Rect(0, 0, tooWide, 1)))),
		"height of 2147483647":           errorOf(executeImage("mirror", noise(image.Rect(0, 0, 1, 1)), gocl.Over(1, math.MaxInt32))),
		"wants an image, got []uint8":    errorOf(executeImage("mirror", []byte{1})),
		"must be a write_only image2d_t": errorOf(gocl.ExecuteImage(common, "square", gocl.Best, gocl.Best, random(1))),
	} {
		wantError(t, err, want)
	}
}

func TestExecuteSizesEachResultAnew(t *testing.T) {
	const source = `kernel void number(global const uchar* unused, global uint* out) { out[get_global_id(0)] = get_global_id(0); }`
	for _, n := range []int{3000, 3000, 1024, 1025, 3000, 5000, 2, 5000} {
		want := tabulate(n, func(i int) uint32 { return uint32(i) })
		// The same lengths in another order give results of other sizes.
		wantSame(t, must(gocl.ExecuteAs[uint32](source, "number", gocl.Best, gocl.Best, gocl.Over(n), make([]byte, 2000))), want)
		if got := must(gocl.ExecuteAs[uint32](source, "number", gocl.Best, gocl.Best, make([]byte, n), gocl.Over(2000))); len(got) != 2000 {
			t.Errorf("got %d elements, want 2000", len(got))
		}
		wantSame(t, must(gocl.ExecuteAs[uint32](source, "number", gocl.Best, gocl.Best, make([]byte, n))), want)
		wantSame(t, must(gocl.ExecuteAs[uint32](source, "number", gocl.Best, gocl.Best, make([]byte, n))), want)
	}
}
