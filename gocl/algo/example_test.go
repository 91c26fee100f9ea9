package algo_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Steps on buffers chain without leaving the device: only the count comes back.
func Example() {
	ctx := context.Background()
	dev, err := gocl.Open()
	check(err)
	defer dev.Close()

	const darts = 20000
	x, err := gocl.NewBuffer[float32](dev, darts)
	check(err)
	defer x.Close()
	y, err := gocl.NewBuffer[float32](dev, darts)
	check(err)
	defer y.Close()

	check(algo.Uniform(ctx, x, 1))
	check(algo.Uniform(ctx, y, 2))
	hits, err := algo.MapReduce[uint32](ctx, algo.Plus, "x*x + y*y < 1", algo.Vars{"x": x, "y": y})
	check(err)
	fmt.Printf("pi is about %.1f\n", 4*float64(hits)/darts)
	// Output: pi is about 3.1
}

func ExampleMap() {
	x, y := []float32{1, 2, 3}, []float32{10, 20, 30}
	check(algo.Map(context.Background(), algo.Slice(y), "a*x + y", algo.Vars{"a": float32(2), "x": x, "y": y}))
	fmt.Println(y)
	// Output: [12 24 36]
}

func ExampleReduce() {
	flags := []uint32{0b0001, 0b0101, 0b1000}
	all, err := algo.Reduce(context.Background(), algo.Slice(flags), algo.Op{Expr: "a | b", Identity: "0"})
	check(err)
	fmt.Printf("%04b\n", all)
	// Output: 1101
}

func ExampleMinIndex() {
	cheapest, err := algo.MinIndex(context.Background(), algo.Slice([]float32{4.5, 1.25, 3, 1.25}))
	check(err)
	fmt.Println(cheapest)
	// Output: 1
}

func ExampleExclusiveScan() {
	sizes, offsets := []uint32{3, 1, 4, 1}, make([]uint32, 4)
	check(algo.ExclusiveScan(context.Background(), algo.Slice(offsets), algo.Slice(sizes), algo.Plus))
	fmt.Println(offsets)
	// Output: [0 3 4 8]
}

func ExampleFilter() {
	s := []uint32{5, 12, 7, 30, 18}
	n, err := algo.Filter(context.Background(), algo.Slice(s), algo.Slice(s), "x > limit", algo.Vars{"limit": 10})
	check(err)
	fmt.Println(s[:n])
	// Output: [12 30 18]
}

func ExampleHistogram() {
	ages, decades := []uint8{4, 17, 12, 35, 19, 120}, make([]uint32, 4)
	check(algo.Histogram(context.Background(), algo.Slice(decades), algo.Slice(ages), "x / 10", nil))
	fmt.Println(decades)
	// Output: [1 3 0 1]
}

func ExampleSortByKey() {
	scores, players := []float32{2.5, -1, 2.5, 0}, []int{0, 1, 2, 3}
	check(algo.SortByKey(context.Background(), algo.Slice(scores), algo.Slice(players)))
	fmt.Println(scores, players)
	// Output: [-1 0 2.5 2.5] [1 3 0 2]
}

func ExampleNormal() {
	noise := make([]float32, 3)
	check(algo.Normal(context.Background(), algo.Slice(noise), 42))
	fmt.Println(noise)
	// Output: [-0.54883546 0.8232198 0.4867059]
}
