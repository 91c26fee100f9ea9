package main

import (
	"bytes"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"
)

func TestBlackAreaIsThatOfTheSet(t *testing.T) {
	const width, height, span = 320, 240, 3.2
	output := filepath.Join(t.TempDir(), "set.png")
	if err := draw(output, width, height); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(output)
	picture, err := png.Decode(bytes.NewReader(written))
	if err != nil {
		t.Fatal(err)
	}
	area := 0.0
	for i := range width * height {
		if r, g, b, _ := picture.At(i%width, i/width).RGBA(); r+g+b == 0 {
			area += (span / width) * (span / width)
		}
	}
	if math.Abs(area-1.507) > 0.03 {
		t.Errorf("the black area is %.3f, want about 1.507", area)
	}
}
