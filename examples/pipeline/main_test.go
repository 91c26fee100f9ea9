package main

import (
	"slices"
	"testing"
)

func Example() {
	main()
	// Output:
	// below 100000, the longest sequence starts at 77031 and takes 350 steps
}

func TestEveryChunkComesBack(t *testing.T) {
	const n = 5*chunkLen + 3
	numbers, want := slices.Repeat([]uint64{1, 6, 27}, n), slices.Repeat([]uint64{0, 8, 111}, n)
	if err := run(t.Context(), numbers); err != nil || !slices.Equal(numbers, want) {
		t.Errorf("wrong step counts (error: %v)", err)
	}
}
