package gocl_test

import (
	"context"
	"fmt"

	"github.com/gocl/gocl/gocl"
)

// This splits one job over every device that can compile a kernel.
func ExampleGroup() {
	infos, err := gocl.Devices()
	if err != nil {
		panic(err)
	}
	var devices []*gocl.Device
	for _, info := range infos {
		if !info.Compiler {
			continue
		}
		device, err := gocl.Open(gocl.WithIndex(info.Platform, info.Index))
		if err != nil {
			panic(err)
		}
		defer device.Close()
		devices = append(devices, device)
	}

	ctx := context.Background()
	group, err := gocl.BuildGroup(ctx, devices, `
		kernel void price(global const int* counts, global const int* weekday_prices, int first_day,
		                  global int* totals) {
			size_t i = get_global_id(0);
			totals[i] = counts[i] * weekday_prices[(first_day + i) % 7];
		}`, "price")
	if err != nil {
		panic(err)
	}
	defer group.Close()

	counts, totals := make([]int32, 10_000), make([]int32, 10_000)
	for day := range counts {
		counts[day] = int32(day)
	}
	prices, done := []int32{1, 1, 1, 1, 1, 2, 3}, 0
	err = group.Run(ctx, gocl.Over(len(counts)), gocl.SplitIn(counts), prices, gocl.ShardStart, gocl.SplitOut(totals),
		gocl.Progress(func(s gocl.Shard) { done = 100 * s.Done / s.Total }))
	if err != nil {
		panic(err)
	}
	fmt.Println(totals[:7], totals[9995], done)
	// Output: [0 1 2 3 4 10 18] 29985 100
}
