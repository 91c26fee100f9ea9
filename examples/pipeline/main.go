// Pipeline streams a long slice through the device in chunks. Uploads, kernels and downloads each have a
// queue, so one chunk is computed while the next arrives and the one before leaves.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/gocl/gocl/gocl"
)

const source = `
// Replaces each number by the count of steps that its Collatz sequence takes to reach 1.
kernel void collatz(global ulong* numbers) {
  ulong steps = 0;
  for (ulong n = numbers[get_global_id(0)]; n > 1; steps++) {
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  }
  numbers[get_global_id(0)] = steps;
}`

const chunkLen, chunksInFlight = 1 << 14, 3

func main() {
	numbers := make([]uint64, 100_000)
	for i := range numbers {
		numbers[i] = uint64(i)
	}
	if err := run(context.Background(), numbers); err != nil {
		log.Fatal(err)
	}
	longest := slices.Max(numbers)
	fmt.Printf("below %d, the longest sequence starts at %d and takes %d steps\n",
		len(numbers), slices.Index(numbers, longest), longest)
}

func run(ctx context.Context, numbers []uint64) error {
	dev, err := gocl.Open()
	if err != nil {
		return err
	}
	defer dev.Close()
	collatz, err := dev.BuildKernel(ctx, source, "collatz")
	if err != nil {
		return err
	}

	var queues [3]*gocl.Queue
	for i := range queues {
		if queues[i], err = dev.NewQueue(); err != nil {
			return err
		}
		defer queues[i].Close()
	}
	uploads, kernels, downloads := queues[0], queues[1], queues[2]

	var finished []*gocl.Event
	for chunk := range slices.Chunk(numbers, chunkLen) {
		// Waiting for an earlier chunk bounds the device memory in use.
		if i := len(finished) - chunksInFlight; i >= 0 {
			if err := finished[i].Wait(ctx); err != nil {
				return err
			}
		}
		buf, err := gocl.NewBuffer[uint64](dev, len(chunk)) // from the device's pool
		if err != nil {
			return err
		}
		uploaded := uploads.Submit(gocl.Copy(buf, chunk))
		computed := kernels.Submit(collatz.Call(gocl.Over(len(chunk)), buf), uploaded)
		finished = append(finished, downloads.Submit(gocl.Copy(chunk, buf), computed))
		buf.Close() // it returns to the pool when the work above is done
	}
	// A failure reaches everything downstream, so this one event speaks for all the chunks.
	return downloads.Submit(gocl.Marker(), finished...).Wait(ctx)
}
