// Photo resizes, blurs, tone-maps and equalises a PNG or JPEG, and writes a PNG. Every step keeps 16 bits a
// channel, so that lifted shadows and stretched skies show no bands.
//
//	go run ./examples/photo -width 1200 -stops 2 photo.png developed.png
//
// Like Go's decoders, it ignores colour profiles and EXIF orientation.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	_ "image/jpeg"
	"image/png"
	"log"
	"os"

	"github.com/gocl/gocl/gocl"
)

func main() {
	log.SetFlags(0)
	var s settings
	flag.IntVar(&s.width, "width", 1600, "the result's width in `pixels`")
	flag.Float64Var(&s.blur, "blur", 0.5, "the blur's standard deviation in `pixels`, from 0 to 100")
	flag.Float64Var(&s.stops, "stops", 1, "how many `times` to double the light in the shadows, from 0 to 10")
	flag.Float64Var(&s.equalise, "equalise", 0.5, "how `far` to level the histogram, from 0 to 1")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: photo [flags] INPUT.png|INPUT.jpg OUTPUT.png")
	}
	if err := run(context.Background(), flag.Arg(0), flag.Arg(1), s); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, input, output string, s settings) error {
	within := func(x, most float64) bool { return x >= 0 && x <= most }
	if s.width < 1 || !within(s.blur, 100) || !within(s.stops, 10) || !within(s.equalise, 1) {
		return errors.New("-width must be positive, -blur from 0 to 100, -stops from 0 to 10 and -equalise from 0 to 1")
	}
	data, err := os.ReadFile(input)
	if err != nil {
		return err
	}
	photo, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("reading %s as a PNG or JPEG: %w", input, err)
	}

	dev, err := gocl.Open()
	if err != nil {
		return err
	}
	defer dev.Close()
	developed, err := develop(ctx, dev, photo, s)
	if err != nil {
		return err
	}

	var encoded bytes.Buffer
	if err := png.Encode(&encoded, developed); err != nil {
		return err
	}
	return os.WriteFile(output, encoded.Bytes(), 0o666)
}
