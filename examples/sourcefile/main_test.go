package main

import (
	"strings"
	"testing"
)

func TestEveryGridCounts(t *testing.T) {
	var printed strings.Builder
	if err := run(t.Context(), &printed); err != nil {
		t.Fatal(err)
	}
	const numbers = "[0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29]\n"
	device, rest, _ := strings.Cut(printed.String(), "\n")
	if !strings.Contains(device, "OpenCL") || rest != strings.Repeat(numbers, 3) {
		t.Errorf("got:\n%s", &printed)
	}
}
