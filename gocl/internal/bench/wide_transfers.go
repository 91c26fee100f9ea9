package main

import (
	"context"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/cabi"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

var wideTransfers = []string{"copy", "fill", "read", "write"}

// transferRows runs one operation on buffers by every route. All sources hold the same data.
func (b *bench) transferRows(name string, n int) []row {
	const value float32 = 1.5
	in, out := randomFloats(n), make([]float32, n)
	if name == "fill" {
		in = randomSlice(n, func() float32 { return value })
	}
	want, got, inC := plain.Bytes(in), plain.Bytes(out), keep(b, cabi.NewTransfers(in, out))
	src, dst := keep(b, must(gocl.BufferOf(b.device, in))), keep(b, must(gocl.NewBuffer[float32](b.device, n)))
	rawSrc, rawDst := b.plain.NewBuffer(4*n), b.plain.NewBuffer(4*n)
	rawSrc.Write(want)
	t := map[string]struct {
		direct       func(context.Context) error
		command      func() gocl.Command
		fromC, plain func()
	}{
		"copy": {func(ctx context.Context) error { return src.CopyTo(ctx, dst) }, func() gocl.Command { return gocl.Copy(dst, src) },
			inC.Copy, func() { rawSrc.CopyTo(rawDst); b.plain.Finish() }},
		"fill": {func(ctx context.Context) error { return dst.Fill(ctx, value) }, func() gocl.Command { return gocl.Fill(dst, value) },
			inC.Fill, func() { rawDst.Fill(want[:4]); b.plain.Finish() }},
		"read": {func(ctx context.Context) error { return src.Read(ctx, out) }, func() gocl.Command { return gocl.Copy(out, src) },
			inC.Read, func() { rawSrc.Read(got) }},
		"write": {func(ctx context.Context) error { return dst.Write(ctx, in) }, func() gocl.Command { return gocl.Copy(dst, in) },
			inC.Write, func() { rawDst.Write(want) }},
	}[name]

	// fetch brings the destination buffer to the host, and empties it if another contender shares it.
	fetchedBy := func(fetch func()) func(string, func()) *contender {
		return func(route string, call func()) *contender {
			return calling(route, call, func() {
				if name != "read" {
					fetch()
				}
				verifyBytes(want, got)
			})
		}
	}
	baseline := fetchedBy(func() { rawDst.Read(got) })("plain", t.plain)
	fetch := func() { check(b.device.Do(background, gocl.Copy(out, dst), gocl.Fill(dst, float32(0)))) }
	return append(b.routes("method", t.direct, t.command, against(baseline, fetchedBy(fetch))),
		against(baseline, fetchedBy(inC.Fetch))("C", t.fromC))
}
