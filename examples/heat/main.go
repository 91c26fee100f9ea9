// Heat finds the steady temperatures of a plate with warm and cold edges, and draws them as a PNG. It has no kernel
// source, and its thousands of steps and its test for convergence all stay on the device.
//
//	go run ./examples/heat -o heat.png
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

func main() {
	output := flag.String("o", "heat.png", "the PNG `file` to write")
	side := flag.Int("side", 256, "of the plate, in cells")
	tolerance := flag.Float64("tolerance", 1e-6, "the change in one step at which to stop")
	flag.Parse()
	if *side < 3 || *tolerance <= 0 {
		log.Fatal("the side must be at least 3, and the tolerance positive")
	}
	start := time.Now()
	steps, err := run(context.Background(), *output, *side, float32(*tolerance))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Wrote %s after %d steps, in %v.\n", *output, steps, time.Since(start).Round(time.Millisecond))
}

func run(ctx context.Context, output string, side int, tolerance float32) (steps int, err error) {
	dev, err := gocl.Open()
	if err != nil {
		return 0, err
	}
	defer dev.Close()
	plate := newPlate(side)
	if steps, err = solve(ctx, dev, plate, side, tolerance, 1_000_000); err != nil {
		return 0, err
	}
	picture := image.NewPaletted(image.Rect(0, 0, side, side), palette())
	if err := algo.Map(ctx, algo.SliceOn(dev, picture.Pix), "clamp(t * bands, 0, bands - 1)", algo.Vars{"t": plate, "bands": bands}); err != nil {
		return 0, err
	}
	file, err := os.Create(output)
	if err != nil {
		return 0, err
	}
	return steps, errors.Join(png.Encode(file, picture), file.Close())
}

// newPlate has a temperature of 1 along the middle of its top edge and the lower half of its left, and 0 elsewhere.
func newPlate(side int) []float32 {
	plate := make([]float32, side*side)
	for k := range side / 2 {
		plate[side/4+k], plate[(side-1-k)*side] = 1, 1
	}
	return plate
}

const bands = 16

// palette goes from dark blue through red to yellow.
func palette() (colours color.Palette) {
	for band := range bands {
		warmth := band * 510 / (bands - 1)
		colours = append(colours, color.RGBA{uint8(min(warmth, 255)), uint8(max(warmth-255, 0)), uint8(96 - warmth/6), 255})
	}
	return colours
}
