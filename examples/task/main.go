// Task runs a kernel once, as a single work-item, to add two numbers into a buffer.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/gocl/gocl/gocl"
)

const source = `kernel void add(uint left, uint right, global uint* total) { total[0] = left + right; }`

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	dev, err := gocl.Open()
	if err != nil {
		return err
	}
	defer dev.Close()
	add, err := dev.BuildKernel(ctx, source, "add")
	if err != nil {
		return err
	}

	// A slice serves as a buffer for the length of the call.
	total := make([]uint32, 1)
	if err := add.Run(ctx, gocl.Task(), 20, 30, total); err != nil {
		return err
	}
	fmt.Println("20 + 30 =", total[0])
	return nil
}
