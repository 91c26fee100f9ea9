package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func Example() {
	main()
	// Output:
	// [58 64 139 154]
}

func TestMatchesGoAcrossPartialTiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a, b := matrix{37, 50, make([]float32, 37*50)}, matrix{50, 21, make([]float32, 50*21)}
	for _, cells := range [][]float32{a.cells, b.cells} {
		for i := range cells {
			cells[i] = float32(random.IntN(19) - 9) // small integers keep the sums exact
		}
	}
	want := make([]float32, a.rows*b.columns)
	for i := range want {
		for k := range a.columns {
			want[i] += a.cells[i/b.columns*a.columns+k] * b.cells[k*b.columns+i%b.columns]
		}
	}

	dev, err := gocl.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	if got, err := multiply(t.Context(), dev, a, b); err != nil || !slices.Equal(got.cells, want) {
		t.Errorf("got %v, %v; want %v", got.cells, err, want)
	}
}
