// Sourcefile builds a kernel from a file with options, and runs it over a range, as a task and as SPMD.
//
//	cd examples/sourcefile && go run .
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/gocl/gocl/gocl"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w io.Writer) error {
	dev, err := gocl.Open(gocl.WithType(gocl.GPU | gocl.CPU)) // a GPU if there is one, else a CPU
	if err != nil {
		return err
	}
	defer dev.Close()
	fmt.Fprintf(w, "%s (%s)\n", dev.Info().Name, dev.Info().Version)

	prog, err := dev.BuildFile(ctx, "count.cl", gocl.Define("FIRST", 0), gocl.Flags("-cl-mad-enable"))
	if err != nil {
		return err
	}
	count, err := prog.Kernel("count")
	if err != nil {
		return err
	}

	const n = 30
	for _, grid := range []gocl.Grid{
		gocl.Over(n), // a work-item for each number
		gocl.Task(),  // one work-item
		gocl.SPMD(),  // a work-item for each of the device's processing elements
	} {
		numbers := make([]int32, n)
		if err := count.Run(ctx, grid, numbers, n); err != nil {
			return err
		}
		fmt.Fprintln(w, numbers)
	}
	return nil
}
