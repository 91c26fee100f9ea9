package algo

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
)

const (
	maxBuckets   = 128
	minBucket    = 1 << 12
	cachedBucket = 1 << 16
	leafLength   = 1024 // that the quicksort leaves to the network
)

// suitsSamples reports whether sampleSort can take s on a CPU with AVX2. It is then faster than the radix sort.
func (sh shape) suitsSamples(s sorting) bool {
	return sh.serial() && !s.paired() && s.src.keys.typ.size >= 4 && s.width <= math.MaxUint32 &&
		leafLength <= sh.networkCapacity(s)
}

// hasAVX2 asks the device's compiler.
func (j *job) hasAVX2() bool {
	probe, err := j.dev.Build(j.ctx, "#ifdef __AVX2__\n#define no yes\n#endif\nkernel void no() {}")
	if j.fail(err); err != nil {
		return false
	}
	defer probe.Close()
	return slices.Contains(probe.Kernels(), "yes")
}

// sampleSort plans the kernels of sort_sample.cl.
func (j *job) sampleSort(s sorting) {
	key, rows := s.src.keys.typ, s.rows()
	parts := max(tiles(8*j.shape.units, rows), s.width/cachedBucket)
	parts = floorPower(max(min(parts, s.width/minBucket, maxBuckets), 1))
	p := s.program("sort_network sort_partition sort_sample", "RANK", key.bits, "PAIRED", false,
		"MAX_PARTS", maxBuckets, "LEAF", leafLength, "ORDERS", partitionOrders())

	keys, pieces := j.resident(s.src.keys).arg, j.scratch(key, s.src.keys.n)
	splitters, cuts := j.scratch(key, rows*parts), j.scratch(numberOf[uint32](), rows*parts*(parts+1))
	j.launch(p, "choose_splitters", rows, splitters.out, keys, s.width, parts)
	j.launch(p, "split_tile", rows*parts, pieces.out, keys, s.width, parts, splitters.arg, cuts.out)
	j.launch(p, "sort_bucket", rows*parts, s.dst.keys.out, pieces.arg, s.width, parts, cuts.arg, s.networkMemory(leafLength, key.size))
}

// partitionOrders gives the table of sort_partition.cl.
var partitionOrders = sync.OnceValue(func() (table string) {
	for mask := range 256 {
		var chosen, others uint32
		for word := 7; word >= 0; word-- {
			if mask>>word&1 != 0 {
				chosen = chosen<<4 | uint32(word)
			} else {
				others = others<<4 | uint32(word)
			}
		}
		table += fmt.Sprintf("%#x,", chosen|others<<(4*bits.OnesCount(uint(mask))))
	}
	return table
})
