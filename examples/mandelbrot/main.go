// Mandelbrot draws a picture from nothing but a grid, and writes it as a PNG.
//
//	go run ./examples/mandelbrot -o mandelbrot.png
package main

import (
	_ "embed"
	"errors"
	"flag"
	"image/png"
	"log"
	"os"

	"github.com/gocl/gocl/gocl"
)

//go:embed mandelbrot.cl
var source string

func main() {
	output := flag.String("o", "mandelbrot.png", "the PNG `file` to write")
	width := flag.Int("width", 1200, "in pixels")
	height := flag.Int("height", 900, "in pixels")
	flag.Parse()
	if err := draw(*output, *width, *height); err != nil {
		log.Fatal(err)
	}
}

func draw(output string, width, height int) error {
	centre, span, steps := gocl.Float2{-0.65, 0}, 3.2, 500
	picture, err := gocl.ExecuteImage(source, "mandelbrot", gocl.Best, gocl.Best,
		gocl.Over(width, height), centre, span, steps)
	if err != nil {
		return err
	}
	file, err := os.Create(output)
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(file, picture), file.Close())
}
