package algo

import (
	"testing"

	"github.com/gocl/gocl/gocl"
)

// As in TestCheckedOnTheDevice, the data is bytes that never leave the device.
func TestOrderOfHugeArrays(t *testing.T) {
	if *hugeLength == 0 {
		t.Skip("needs -length")
	}
	const width = 100
	ctx, rows := t.Context(), *hugeLength/width
	n := rows * width
	x := must(gocl.NewBuffer[uint8](device(), n))
	defer x.Close()
	wantAll := func(t *testing.T, condition string, vars Vars) {
		t.Helper()
		wantValue(t, condition, n, must(MapReduce[int](ctx, Plus, condition, vars)), n)
	}
	forShapes(t, func(t *testing.T) {
		check(Map(ctx, x, "i >= last - 1 ? 200 + i - last : i % 100", Vars{"last": n - 1}))
		values, indices := Slice(make([]uint8, 4)), Slice(make([]int64, 4))
		check(TopK(ctx, values, indices, Shape(x, n), 4))
		wantContents(t, values, []uint8{200, 199, 99, 99})
		wantContents(t, indices, []int64{int64(n - 1), int64(n - 2), 99, 199})

		check(Map(ctx, x, "99 - i % 100 + i / 100 % 7", nil))
		check(Sort(ctx, Shape(x, rows, width)))
		wantAll(t, "x == i % 100 + i / 100 % 7", Vars{"x": x})
	})

	// With its scratch memory, this takes 26 bytes for each key.
	t.Run("ArgSort", func(t *testing.T) {
		if device().Info().GlobalMemory < 30*int64(n) {
			t.Skip("the device has too little memory")
		}
		order := must(gocl.NewBuffer[int64](device(), n))
		defer order.Close()
		check(Map(ctx, x, "i % 100", nil))
		check(ArgSort(ctx, order, x))
		wantAll(t, "order == i % rows * 100 + i / rows", Vars{"order": order, "rows": rows})
	})
}
