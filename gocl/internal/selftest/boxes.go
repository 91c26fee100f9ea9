package selftest

import (
	"slices"

	"github.com/gocl/gocl/gocl"
)

func boxes(t *trial) {
	// The first is small, and the second goes through the staging ring.
	for _, size := range [][3]int{{13, 7, 3}, {515, 200, 1}} {
		a := gocl.Box{Origin: [3]int{1, 2, 1}, Size: size, Row: size[0] + 3, Plane: (size[0] + 3) * (size[1] + 2)}
		b := gocl.Box{Origin: [3]int{5, 1, 0}, Size: size, Row: size[0] + 9, Plane: (size[0] + 9) * (size[1] + 4)}
		n := b.Plane * (size[2] + 1)
		for _, ctx := range t.contexts() {
			host, first, second := random(n), random(n), random(n)
			firstBuffer, secondBuffer := t.bufferOf(first), t.bufferOf(second)

			must(t.dev.Do(ctx, gocl.Copy(of(firstBuffer, b), of(host, a))))
			copyBox(first, b, host, a)
			same("a box written to a buffer", read(t, firstBuffer), first)

			must(t.dev.Do(ctx, gocl.Copy(of(secondBuffer, a), of(firstBuffer, b))))
			copyBox(second, a, first, b)
			same("a box copied between buffers", read(t, secondBuffer), second)

			want := slices.Clone(host)
			must(t.dev.Do(ctx, gocl.Copy(of(host, b), of(secondBuffer, a))))
			copyBox(want, b, second, a)
			same("a box read from a buffer", host, want)

			must(t.dev.Do(ctx, gocl.Fill(of(firstBuffer, a), uint32(7))))
			copyBox(first, a, slices.Repeat([]uint32{7}, n), a)
			same("a box filled", read(t, firstBuffer), first)
		}
	}
}

func of(memory any, box gocl.Box) gocl.Box {
	box.Of = memory
	return box
}

func copyBox(dst []uint32, to gocl.Box, src []uint32, from gocl.Box) {
	for z := range to.Size[2] {
		for y := range to.Size[1] {
			start := func(b gocl.Box) int { return b.Origin[0] + (b.Origin[1]+y)*b.Row + (b.Origin[2]+z)*b.Plane }
			copy(dst[start(to):][:to.Size[0]], src[start(from):])
		}
	}
}
