package main

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInksEdgesAndKeepsFlatAreas(t *testing.T) {
	halves := image.NewRGBA(image.Rect(0, 0, 32, 16))
	draw.Draw(halves, halves.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(halves, image.Rect(0, 0, 16, 16), image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)

	for name, encode := range map[string]func(io.Writer, image.Image) error{
		"in.png": png.Encode,
		"in.jpg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 100}) },
	} {
		var encoded bytes.Buffer
		if err := encode(&encoded, halves); err != nil {
			t.Fatal(err)
		}
		input, output := filepath.Join(t.TempDir(), name), filepath.Join(t.TempDir(), "out.png")
		if err := os.WriteFile(input, encoded.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := filter(input, output); err != nil {
			t.Fatal(err)
		}
		written, _ := os.ReadFile(output)
		inked, err := png.Decode(bytes.NewReader(written))
		if err != nil {
			t.Fatal(err)
		}
		for x, want := range map[int]uint8{0: 128, 14: 128, 15: 0, 16: 0, 17: 255, 31: 255} {
			if got := color.GrayModel.Convert(inked.At(x, 8)); got != (color.Gray{Y: want}) {
				t.Errorf("%s: column %d is %v, want %d", name, x, got, want)
			}
		}
	}
}

func TestNamesAFileThatIsNoImage(t *testing.T) {
	input := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(input, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := filter(input, input+".png"); err == nil || !strings.Contains(err.Error(), "notes.txt as a PNG or JPEG") {
		t.Errorf("got %v", err)
	}
}
