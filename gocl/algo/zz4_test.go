package algo

import (
	"context"
	"fmt"
	"github.com/gocl/gocl/gocl"
	"slices"
	"testing"
	"time"
)

func TestFlatZ(t *testing.T) {
	ctx := context.Background()
	tm := func(name string, f func() error) {
		check(f())
		var ts []time.Duration
		for start := time.Now(); time.Since(start) < 60*time.Millisecond; {
			s := time.Now()
			check(f())
			ts = append(ts, time.Since(s))
		}
		slices.Sort(ts)
		fmt.Printf("%s %.1f  ", name, float64(ts[len(ts)/2])/1e3)
	}
	for _, n := range []int{5000, 700000, 50000000} {
		b := must(gocl.NewBuffer[float32](device(), n))
		c := must(gocl.NewBuffer[float32](device(), n))
		tm("normal", func() error { return Normal(ctx, b, 1) })
		tm("uniform", func() error { return Uniform(ctx, b, 1) })
		tm("map", func() error { return Map(ctx, c, "x*3+1", Vars{"x": b}) })
		tm("sum", func() error { return errorOf(Sum(ctx, b)) })
		tm("maxindex", func() error { return errorOf(MaxIndex(ctx, b)) })
		tm("scan", func() error { return Scan(ctx, c, b, Plus) })
		tm("filter", func() error { return errorOf(Filter(ctx, c, b, "x < 0.5f", nil)) })
		fmt.Println()
	}
}
