package algo

import (
	"fmt"
	"github.com/gocl/gocl/gocl"
	"testing"
)

func TestZFillBig(t *testing.T) {
	b := must(gocl.NewBuffer[float32](device(), 4400000000))
	got := make([]float32, 2)
	fmt.Println("new", must(b.Slice(4399999998, 4400000000)).Read(t.Context(), got), got)
	fmt.Println("fill", b.Fill(t.Context(), 3))
	fmt.Println(MapReduce[int](t.Context(), Plus, "x == 3", Vars{"x": b}))
}
func TestZFillBytes(t *testing.T) {
	b := must(gocl.NewBuffer[uint8](device(), 5000000000))
	fmt.Println("fill", must(b.Slice(3000000001, 3000100002)).Fill(t.Context(), 3), must(b.Slice(4500000001, 4500100002)).Fill(t.Context(), 3))
	fmt.Println(MapReduce[int](t.Context(), Plus, "x == 3 && (i > 3000000000 && i < 3000100002 || i > 4500000000 && i < 4500100002)", Vars{"x": b}))
}
