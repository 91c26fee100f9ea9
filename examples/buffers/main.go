// Buffers adds 2^20 floats in device memory, with an explicit write, launch and read.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/gocl/gocl/gocl"
)

const source = `
kernel void accumulate(global float* totals, global const float* terms) {
  totals[get_global_id(0)] += terms[get_global_id(0)];
}`

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	const n = 1 << 20
	a, b, sums := make([]float32, n), make([]float32, n), make([]float32, n)
	for i := range n {
		a[i], b[i] = float32(i), float32(i)/2
	}

	dev, err := gocl.Open()
	if err != nil {
		return err
	}
	defer dev.Close()
	accumulate, err := dev.BuildKernel(ctx, source, "accumulate")
	if err != nil {
		return err
	}

	totals, err := gocl.BufferOf(dev, a) // made and filled in one step
	if err != nil {
		return err
	}
	defer totals.Close()
	terms, err := gocl.NewBuffer[float32](dev, n)
	if err != nil {
		return err
	}
	defer terms.Close()

	if err := terms.Write(ctx, b); err != nil {
		return err
	}
	if err := accumulate.Run(ctx, gocl.Over(n), totals, terms); err != nil {
		return err
	}
	if err := totals.Read(ctx, sums); err != nil {
		return err
	}

	for i, sum := range sums {
		if sum != a[i]+b[i] {
			return errors.New("the device and Go disagree")
		}
	}
	fmt.Printf("%d sums, from %.1f to %.1f\n", n, sums[0], sums[n-1])
	return nil
}
