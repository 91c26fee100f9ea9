package selftest

import (
	"fmt"

	"github.com/gocl/gocl/gocl"
)

// zeroedResults has each call leave its data in the memory that the pool then gives to a kernel that skips elements.
func zeroedResults(*trial) {
	for _, n := range []int{small, medium, large} {
		for range 2 {
			a, b := random(n), random(n)
			same("a whole result", execute("combine", a, b), combined(a, b))
			want := tabulate(n, func(i int) uint32 { return b[i] * (b[i] & 1) })
			same("a result that the kernel writes in part", execute("keep_odd", b), want)
		}
	}
}

func zeroedBuffers(t *trial) {
	for _, n := range []int{3, small, medium, large} {
		must(t.bufferOf(random(n)).Close())
		buffer := need(gocl.NewBuffer[uint32](t.dev, n))
		same(fmt.Sprintf("a new buffer of %d", n), read(t, buffer), make([]uint32, n))
		must(buffer.Close())
	}
}
