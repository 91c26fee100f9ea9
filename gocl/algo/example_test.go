package algo_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

// Steps on buffers chain without leaving the device: only the count comes back.
func Example() {
	ctx := context.Background()
	dev, err := gocl.Open()
	if err != nil {
		log.Fatal(err)
	}
	defer dev.Close()

	const darts = 20000
	x, err := gocl.NewBuffer[float32](dev, darts)
	if err != nil {
		log.Panic(err)
	}
	defer x.Close()
	y, err := gocl.NewBuffer[float32](dev, darts)
	if err != nil {
		log.Panic(err)
	}
	defer y.Close()

	if err := algo.Uniform(ctx, x, 1); err != nil {
		log.Panic(err)
	}
	if err := algo.Uniform(ctx, y, 2); err != nil {
		log.Panic(err)
	}
	hits, err := algo.MapReduce[uint32](ctx, algo.Plus, "x*x + y*y < 1", algo.Vars{"x": x, "y": y})
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("pi is about %.1f\n", 4*float64(hits)/darts)
	// Output: pi is about 3.1
}

func ExampleMap() {
	x, y := []float32{1, 2, 3}, []float32{10, 20, 30}
	if err := algo.Map(context.Background(), algo.Slice(y), "a*x + y", algo.Vars{"a": float32(2), "x": x, "y": y}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y)
	// Output: [12 24 36]
}

func ExampleReduce() {
	flags := []uint32{0b0001, 0b0101, 0b1000}
	all, err := algo.Reduce(context.Background(), algo.Slice(flags), algo.Op{Expr: "a | b", Identity: "0"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%04b\n", all)
	// Output: 1101
}

func ExampleMinIndex() {
	cheapest, err := algo.MinIndex(context.Background(), algo.Slice([]float32{4.5, 1.25, 3, 1.25}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cheapest)
	// Output: 1
}

func ExampleExclusiveScan() {
	sizes, offsets := []uint32{3, 1, 4, 1}, make([]uint32, 4)
	if err := algo.ExclusiveScan(context.Background(), algo.Slice(offsets), algo.Slice(sizes), algo.Plus); err != nil {
		log.Fatal(err)
	}
	fmt.Println(offsets)
	// Output: [0 3 4 8]
}

func ExampleFilter() {
	s := []uint32{5, 12, 7, 30, 18}
	n, err := algo.Filter(context.Background(), algo.Slice(s), algo.Slice(s), "x > limit", algo.Vars{"limit": 10})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s[:n])
	// Output: [12 30 18]
}

func ExampleHistogram() {
	ages, decades := []uint8{4, 17, 12, 35, 19, 120}, make([]uint32, 4)
	if err := algo.Histogram(context.Background(), algo.Slice(decades), algo.Slice(ages), "x / 10", nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(decades)
	// Output: [1 3 0 1]
}

func ExampleSortByKey() {
	scores, players := []float32{2.5, -1, 2.5, 0}, []int{0, 1, 2, 3}
	if err := algo.SortByKey(context.Background(), algo.Slice(scores), algo.Slice(players)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(scores, players)
	// Output: [-1 0 2.5 2.5] [1 3 0 2]
}

func ExampleNormal() {
	noise := make([]float32, 3)
	if err := algo.Normal(context.Background(), algo.Slice(noise), 42); err != nil {
		log.Fatal(err)
	}
	fmt.Println(noise)
	// Output: [-0.54883546 0.8232198 0.4867059]
}

func ExampleShape() {
	m, columns := algo.Shape(algo.Slice([]int32{1, 2, 3, 4, 5, 6}), 2, 3), make([]int32, 4)
	if err := m.Range(1, 1, 3).Transpose().Read(context.Background(), columns); err != nil {
		log.Fatal(err)
	}
	fmt.Println(columns)
	// Output: [2 5 3 6]
}

// The mean of each column is broadcast against the rows.
func ExampleMapReduceAxis() {
	ctx, data, means := context.Background(), []float32{1, 10, 3, 30}, make([]float32, 2)
	m := algo.Shape(algo.Slice(data), 2, 2)
	if err := algo.MapReduceAxis(ctx, algo.Slice(means), 0, algo.Plus, "x / rows", algo.Vars{"x": m, "rows": 2}); err != nil {
		log.Fatal(err)
	}
	if err := algo.Map(ctx, m, "x - mean", algo.Vars{"x": m, "mean": means}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(means, data)
	// Output: [2 20] [-1 -10 1 10]
}

func ExampleWhole() {
	grades, points := []int32{2, 0, 1}, algo.Slice([]int32{0, 5, 10})
	if err := algo.Map(context.Background(), algo.Slice(grades), "points[x]", algo.Vars{"x": grades, "points": algo.Whole(points)}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(grades)
	// Output: [10 0 5]
}

func ExampleTopK() {
	scores := algo.Shape(algo.Slice([]float32{1, 9, 4, 7, 2, 8}), 2, 3)
	best, positions := make([]float32, 4), make([]int64, 4)
	if err := algo.TopK(context.Background(), algo.Slice(best), algo.Slice(positions), scores, 2); err != nil {
		log.Fatal(err)
	}
	fmt.Println(best, positions)
	// Output: [9 4 8 7] [1 2 2 0]
}

func ExampleMatMul() {
	a, v, product := []float32{1, 2, 3, 4}, []float32{10, 1}, make([]float32, 2)
	if err := algo.MatMul(context.Background(), algo.Shape(algo.Slice(product), 2), algo.Shape(algo.Slice(a), 2, 2), algo.Shape(algo.Slice(v), 2)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(product)
	// Output: [12 34]
}
