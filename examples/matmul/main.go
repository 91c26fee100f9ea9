// Matmul multiplies matrices in tiles that each work-group keeps in local memory.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"

	"github.com/gocl/gocl/gocl"
)

//go:embed matmul.cl
var source string

type matrix struct {
	rows, columns int
	cells         []float32 // row after row
}

func main() {
	dev, err := gocl.Open()
	if err != nil {
		log.Fatal(err)
	}
	a := matrix{2, 3, []float32{1, 2, 3, 4, 5, 6}}
	b := matrix{3, 2, []float32{7, 8, 9, 10, 11, 12}}
	product, err := multiply(context.Background(), dev, a, b)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(product.cells)
}

func multiply(ctx context.Context, dev *gocl.Device, a, b matrix) (matrix, error) {
	if a.columns != b.rows {
		return matrix{}, fmt.Errorf("cannot multiply %d columns by %d rows", a.columns, b.rows)
	}
	kernel, err := dev.BuildKernel(ctx, source, "multiply") // only the first call compiles
	if err != nil {
		return matrix{}, err
	}
	defer kernel.Close()

	tile := 16
	for tile*tile > kernel.Limits().MaxGroupSize {
		tile /= 2
	}

	product := matrix{a.rows, b.columns, make([]float32, a.rows*b.columns)}
	grid := gocl.Over(b.columns, a.rows).Group(tile, tile).RoundUp()
	scratch := gocl.Local[float32](tile * tile)
	err = kernel.Run(ctx, grid, a.cells, b.cells, gocl.Out(product.cells), a.rows, a.columns, b.columns, scratch, scratch)
	return product, err
}
