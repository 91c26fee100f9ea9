package main

import (
	"context"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/cabi"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

const fillValue float32 = 1.5

// transferEnds are the sources, which hold the same data, and the destinations of a transfer.
type transferEnds struct {
	hostSrc, hostDst   []float32
	src, dst           *gocl.Buffer[float32]
	plainSrc, plainDst *plain.Memory
}

// A transfer is one operation on buffers by each route.
type transfer struct {
	direct   func(context.Context, *transferEnds) error
	command  func(*transferEnds) gocl.Command
	fromC    func(*cabi.Transfers) error
	plain    func(*transferEnds)
	fromHost bool
	toHost   bool
	fills    bool
}

var wideTransfers = map[string]transfer{
	"write": {
		direct:   func(ctx context.Context, e *transferEnds) error { return e.dst.Write(ctx, e.hostSrc) },
		command:  func(e *transferEnds) gocl.Command { return gocl.Copy(e.dst, e.hostSrc) },
		fromC:    (*cabi.Transfers).Write,
		plain:    func(e *transferEnds) { e.plainDst.Write(plain.Bytes(e.hostSrc)) },
		fromHost: true,
	},
	"read": {
		direct:  func(ctx context.Context, e *transferEnds) error { return e.src.Read(ctx, e.hostDst) },
		command: func(e *transferEnds) gocl.Command { return gocl.Copy(e.hostDst, e.src) },
		fromC:   (*cabi.Transfers).Read,
		plain:   func(e *transferEnds) { e.plainSrc.Read(plain.Bytes(e.hostDst)) },
		toHost:  true,
	},
	"fill": {
		direct:  func(ctx context.Context, e *transferEnds) error { return e.dst.Fill(ctx, fillValue) },
		command: func(e *transferEnds) gocl.Command { return gocl.Fill(e.dst, fillValue) },
		fromC:   (*cabi.Transfers).Fill,
		plain:   func(e *transferEnds) { e.plainDst.Fill(plain.Bytes(e.hostSrc[:1])) },
		fills:   true,
	},
	"copy": {
		direct:  func(ctx context.Context, e *transferEnds) error { return e.src.CopyTo(ctx, e.dst) },
		command: func(e *transferEnds) gocl.Command { return gocl.Copy(e.dst, e.src) },
		fromC:   (*cabi.Transfers).Copy,
		plain:   func(e *transferEnds) { e.plainSrc.CopyTo(e.plainDst) },
	},
}

func (b *bench) transferRows(t transfer, n int) []row {
	e := &transferEnds{hostSrc: randomFloats(n), hostDst: make([]float32, n)}
	if t.fills {
		e.hostSrc = randomSlice(n, func() float32 { return fillValue })
	}
	want, got := plain.Bytes(e.hostSrc), plain.Bytes(e.hostDst)
	e.src, e.dst = keep(b, must(gocl.BufferOf(b.device, e.hostSrc))), keep(b, must(gocl.NewBuffer[float32](b.device, n)))
	e.plainSrc, e.plainDst = b.plain.NewBuffer(4*n), b.plain.NewBuffer(4*n)
	e.plainSrc.Write(want)

	// fetch brings the destination buffer to the host, and empties it for the next contender.
	checked := func(name string, call func() error, fetch func() error) *contender {
		return calling(name, call, func() error {
			if !t.toHost {
				check(fetch())
			}
			return verifyBytes(want, got)
		})
	}
	baseline := checked("plain", func() error {
		if t.plain(e); !t.toHost && !t.fromHost {
			b.plain.Finish()
		}
		return b.plain.Err()
	}, func() error { e.plainDst.Read(got); return b.plain.Err() })
	fetch := func() error {
		return b.device.Do(context.Background(), gocl.Copy(e.hostDst, e.dst), gocl.Fill(e.dst, float32(0)))
	}
	rows := b.routes("method",
		func(ctx context.Context) error { return t.direct(ctx, e) },
		func() gocl.Command { return t.command(e) },
		func(name string, call func() error) *contender { return checked(name, call, fetch) }, baseline)
	inC := keep(b, must(b.c.NewTransfers(e.hostSrc, e.hostDst)))
	return append(rows, row{variant: "C", gocl: checked("C", func() error { return t.fromC(inC) }, inC.Fetch), plain: baseline})
}
