package main

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func solveInGo(plate []float32, side int, tolerance float32) (steps int) {
	for change := 2 * tolerance; change > tolerance; steps += stepsPerTest {
		for range stepsPerTest {
			old := slices.Clone(plate)
			change = 0
			for i := side; i < len(plate)-side; i++ {
				if i%side != 0 && i%side != side-1 {
					plate[i] = (old[i-side] + old[i+side] + old[i-1] + old[i+1]) / 4
					change = max(change, plate[i]-old[i], old[i]-plate[i])
				}
			}
		}
	}
	return steps
}

func TestThePictureIsThatOfGo(t *testing.T) {
	const side, tolerance = 48, 1e-6
	output, plate := filepath.Join(t.TempDir(), "heat.png"), newPlate(side)
	steps, err := run(t.Context(), output, side, tolerance)
	if want := solveInGo(plate, side, tolerance); err != nil || steps != want || steps < 2000 {
		t.Fatalf("it took %d steps, want %d, and gave the error %v", steps, want, err)
	}
	written, _ := os.ReadFile(output)
	picture, err := png.Decode(bytes.NewReader(written))
	if err != nil {
		t.Fatal(err)
	}
	for i, band := range picture.(*image.Paletted).Pix {
		if want := min(math.Floor(float64(plate[i]*bands)), bands-1); float64(band) != want {
			t.Fatalf("pixel %d is in band %d, want %v", i, band, want)
		}
	}
}
