package selftest

import (
	"slices"

	"github.com/gocl/gocl/gocl/algo"
)

// On a GPU these rest on local memory, barriers, atomics and the order in which groups run.

func sumAndScan(t *trial) {
	numbers, total := random(3*prime), uint32(0)
	want := tabulate(len(numbers), func(i int) uint32 {
		total += numbers[i]
		return total
	})
	array := algo.SliceOn(t.dev, numbers)
	same("Sum", []uint32{need(algo.Sum(t.ctx, array))}, []uint32{total})
	must(algo.Scan(t.ctx, array, array, algo.Plus))
	same("Scan", numbers, want)
}

func filterAndSort(t *trial) {
	numbers := random(3 * prime)
	buffer, kept := t.bufferOf(numbers), make([]uint32, len(numbers))
	count := need(algo.Filter(t.ctx, algo.Slice(kept), buffer, "x % 3 == 0", nil))
	same("Filter", kept[:count], slices.DeleteFunc(slices.Clone(numbers), func(x uint32) bool { return x%3 != 0 }))
	must(algo.Sort(t.ctx, buffer))
	slices.Sort(numbers)
	same("Sort", read(t, buffer), numbers)
}
