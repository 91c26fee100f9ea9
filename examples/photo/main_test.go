package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// scene has smooth colours that need 16 bits, a hard edge, and a part that is half transparent.
func scene() image.Image {
	m := image.NewNRGBA64(image.Rect(0, 0, 200, 150))
	for i := range 200 * 150 {
		x, y := uint16(i%200), uint16(i/200)
		m.SetNRGBA64(i%200, i/200, color.NRGBA64{R: 3000 + 211*x, G: 2000 + 173*y + 97*x, B: 9000 + x/100*30000, A: 0xffff >> (y / 100)})
	}
	return m
}

func developed(t *testing.T, photo image.Image, s settings) plain {
	t.Helper()
	var file bytes.Buffer
	path := filepath.Join(t.TempDir(), "photo.png")
	_ = png.Encode(&file, photo)
	if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := run(t.Context(), path, path, s); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(path)
	result, err := png.Decode(bytes.NewReader(written))
	if err != nil {
		t.Fatal(err)
	}
	return plainOf(result)
}

// checkNear takes a tolerance in steps of 16 bits. One step of 8 bits is 257 of them.
func checkNear(t *testing.T, got, want plain, tolerance float64) {
	t.Helper()
	if got.width != want.width || got.height != want.height {
		t.Fatalf("got %d×%d, want %d×%d", got.width, got.height, want.width, want.height)
	}
	for i, pixel := range got.pixels {
		for c := range pixel {
			if steps := math.Abs(pixel[c]-want.pixels[i][c]) * 0xffff; steps > tolerance || math.IsNaN(steps) {
				t.Fatalf("pixel %d is %.0f steps off: got %v, want %v", i, steps, pixel, want.pixels[i])
			}
		}
	}
}

func TestAgreesWithPlainGo(t *testing.T) {
	got := developed(t, scene(), settings{width: 140, blur: 1.2, stops: 2, equalise: 0.5})
	checkNear(t, got, plainOf(scene()).resized(140, 105).blurred(1.2).toneMapped(4).equalised(0.5), 20)
}

func TestNeutralSettingsKeepThePhoto(t *testing.T) {
	checkNear(t, developed(t, scene(), settings{width: 200}), plainOf(scene()), 2)
}

func TestNamesWhatIsWrong(t *testing.T) {
	for want, s := range map[string]settings{"photo.cl as a PNG or JPEG": {width: 1}, "-blur from 0 to 100": {width: 1, blur: -1}} {
		if err := run(t.Context(), "photo.cl", filepath.Join(t.TempDir(), "out.png"), s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
