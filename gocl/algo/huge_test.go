package algo

import (
	"flag"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
)

var hugeLength = flag.Int("length", 0, "elements for TestCheckedOnTheDevice, of 4 bytes each: try 4300000013")

// The data is bytes that never leave the device, so that the test also runs beyond 2^31 and 2^32 elements.
func TestCheckedOnTheDevice(t *testing.T) {
	ctx, n := t.Context(), max(*hugeLength, large())
	x, y := must(gocl.NewBuffer[uint8](device(), n)), must(gocl.NewBuffer[uint8](device(), n))
	defer x.Close()
	defer y.Close()
	// wantAll checks a condition at each index. Each costs a build, so the default run has one.
	wantAll := func(t *testing.T, condition string, vars Vars) {
		t.Helper()
		wantValue(t, condition, n, must(MapReduce[int](ctx, Plus, condition, vars)), n)
	}
	// The sums of 1, 3, 5, ... are the squares, also modulo 256.
	fill := func() { check(Map(ctx, x, "2*i + 1", nil)) }
	fill()
	check(Scan(ctx, y, x, Plus))
	wantAll(t, "y == (uchar)((uchar)(i + 1) * (uchar)(i + 1))", Vars{"y": y})
	if *hugeLength == 0 {
		return
	}

	forShapes(t, func(t *testing.T) {
		fill()
		check(ExclusiveScan(ctx, y, x, Plus))
		wantAll(t, "y == (uchar)((uchar)i * (uchar)i)", Vars{"y": y})

		kept := must(Filter(ctx, y, x, "i >= 5", nil))
		wantValue(t, "Filter", n, kept, n-5)
		wantAll(t, "i >= kept || y == (uchar)(2*i + 11)", Vars{"y": y, "kept": kept})

		counts := make([]int, 2)
		check(Histogram(ctx, Slice(counts), x, "i == 0", nil))
		wantContents(t, Slice(counts), []int{n - 1, 1})

		check(Map(ctx, y, "i == last", Vars{"last": n - 1}))
		wantValue(t, "MaxIndex", n, must(MaxIndex(ctx, y)), n-1)

		check(Uniform(ctx, y, 7))
		last := must(y.Slice(n-1, n))
		defer last.Close()
		wantContents(t, last, []uint8{uint8(plainBits(7, n-1, 1))})

		// The first n%128 odd numbers occur once more than the others.
		check(Sort(ctx, x))
		wantAll(t, "x == 2*(i < extra*(each + 1) ? i / (each + 1) : (i - extra) / each) + 1",
			Vars{"x": x, "each": n / 128, "extra": n % 128})
	})
}

// NVIDIA's own fill goes astray at an offset of 2^31 patterns or more.
func TestFillOfTheEndOfAHugeBuffer(t *testing.T) {
	const filled = 100001
	n := max(*hugeLength, large()+filled)
	x := must(gocl.NewBuffer[uint8](device(), n))
	defer x.Close()
	end := must(x.Slice(n-filled, n))
	defer end.Close()
	check(end.Fill(t.Context(), 3))
	wantContents(t, end, slices.Repeat([]uint8{3}, filled))
	wantContents(t, must(x.Slice(n-filled-1, n-filled)), []uint8{0})
}
