package selftest

import (
	"slices"

	"github.com/gocl/gocl/gocl"
)

func smallBuffer(t *trial) {
	s := random(small)
	buffer := t.bufferOf(s)
	must(t.kernel("advance").Run(t.ctx, gocl.Over(small), buffer, 1))
	same("a kernel on a buffer", read(t, buffer), advanced(s, 1))
}

func largeTransfers(t *trial) {
	// This goes round the staging ring, and ends in a ragged chunk.
	n := int(min(36<<20, t.dev.Info().MaxAlloc/2))/4 + 3
	buffer := need(gocl.NewBuffer[uint32](t.dev, n))
	defer buffer.Close()
	sent, received := random(n+2), make([]uint32, n)
	for i, ctx := range t.contexts() {
		must(buffer.Write(ctx, sent[i:][:n]))
		must(buffer.Read(ctx, received))
		same("a write and a read", received, sent[i:][:n])
	}
}

func pinnedSlices(t *trial) {
	s := random(3 * large)
	pinned := need(gocl.Pin(t.dev, s))
	for _, ctx := range t.contexts() {
		t.combine(ctx, "pinned slices", s[:large], s[large:2*large], s[2*large:])
	}
	must(pinned.Close())
	t.combine(t.ctx, "slices that were pinned", s[:large], s[large:2*large], s[2*large:])
}

func bufferParts(t *trial) {
	want := random(2 * medium)
	buffer := t.bufferOf(want)
	// The first start suits a sub-buffer on any device, and the second on none.
	for _, start := range []int{4096, 5} {
		part := need(buffer.Slice(start, start+medium))
		must(t.kernel("advance").Run(t.ctx, gocl.Over(medium), part, 1))
		copy(want[start:], advanced(want[start:][:medium], 1))
		same("a kernel on part of a buffer", read(t, buffer), want)
	}
	must(need(buffer.Slice(0, medium)).CopyTo(t.ctx, need(buffer.Slice(7, medium+7))))
	copy(want[7:], want[:medium])
	same("a copy between overlapping parts", read(t, buffer), want)
}

func mappedBuffers(t *trial) { t.mapAndRun(need(gocl.NewBuffer[uint32](t.dev, medium))) }

func sharedVirtualMemory(t *trial) {
	require(t.dev.Info().SVM, "shared virtual memory")
	t.mapAndRun(need(gocl.NewSVM[uint32](t.dev, medium)))
}

// mapAndRun has the host and the device each see what the other wrote to a buffer of zeros.
func (t *trial) mapAndRun(buffer *gocl.Buffer[uint32]) {
	want := make([]uint32, buffer.Len())
	for range 3 {
		var seen []uint32
		written := random(buffer.Len())
		must(buffer.Map(t.ctx, func(s []uint32) error {
			seen = slices.Clone(s)
			copy(s, written)
			return nil
		}))
		same("a mapped buffer", seen, want)
		must(t.kernel("advance").Run(t.ctx, gocl.Over(buffer.Len()), buffer, 1))
		want = advanced(written, 1)
	}
}

func fills(t *trial) {
	for _, n := range []int{5, medium + 1} {
		fill(t, n, uint8(0xA5))
		fill(t, n, uint16(0x1234))
		fill(t, n, uint32(0x12345678))
		fill(t, n, gocl.Uint4{1, 2, 3, 4})
		fill(t, n, struct{ A, B, C uint32 }{1, 2, 3}) // OpenCL has no pattern of this size
	}
	fill(t, 4<<20+13, uint8(0x5A)) // as a wider pattern, with ragged ends
}

// fill leaves an element alone at each end.
func fill[T comparable](t *trial, n int, value T) {
	want := make([]T, n+2)
	buffer := need(gocl.BufferOf(t.dev, want))
	defer buffer.Close()
	must(need(buffer.Slice(1, n+1)).Fill(t.ctx, value))
	copy(want[1:], slices.Repeat([]T{value}, n))
	same("a fill", read(t, buffer), want)
}
