// Filter reads a PNG or JPEG, draws its edges in ink, and writes a PNG.
//
//	go run ./examples/filter photo.jpg inked.png
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"image"
	_ "image/jpeg"
	"image/png"
	"log"
	"os"

	"github.com/gocl/gocl/gocl"
)

//go:embed edges.cl
var source string

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: filter INPUT.png|INPUT.jpg OUTPUT.png")
	}
	if err := filter(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func filter(input, output string) error {
	data, err := os.ReadFile(input)
	if err != nil {
		return err
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("reading %s as a PNG or JPEG: %w", input, err)
	}

	const strength = 1.0
	inked, err := gocl.ExecuteImage(source, "ink_edges", gocl.Best, gocl.Best, picture, strength)
	if err != nil {
		return err
	}

	var encoded bytes.Buffer
	if err := png.Encode(&encoded, inked); err != nil {
		return err
	}
	return os.WriteFile(output, encoded.Bytes(), 0o666)
}
