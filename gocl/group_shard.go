package gocl

import (
	"context"
	"image"
	"io"
	"slices"
	"sync"
	"unsafe"

	"github.com/gocl/gocl/cshim"
)

// A shardRunner runs one job's shards on one member, one at a time.
type shardRunner struct {
	groupMember
	job    *groupJob
	args   []any       // the job's, with shared ones replaced as they reach the device
	shared []io.Closer // those replacements
}

// await waits for f or, if it may be left behind, until ctx ends.
func await(ctx context.Context, mayLeave bool, f func() error) error {
	if !mayLeave {
		return f()
	}
	_, err := unlessCancelled(ctx, func() (any, error) { return nil, f() }, func(any) {})
	return err
}

// share sends the arguments that all shards have in common, unless they are there.
func (r *shardRunner) share(ctx context.Context) error {
	for i, arg := range r.args {
		shared, ok := arg.(sharedArg)
		if !ok {
			continue
		}
		device := r.kernel.device
		// Allocating takes no context, and a server may never answer. A late room is closed by the collector.
		var room io.Closer
		err := await(ctx, true, func() (err error) {
			if room, err = roomFor(device, shared.value); err != nil {
				return err
			}
			if err = device.Do(ctx, Copy(room, shared.value)); err != nil {
				_ = room.Close()
			}
			return err
		})
		if err != nil {
			return err
		}
		r.args[i], r.shared = room, append(r.shared, room)
	}
	return nil
}

// roomFor makes a buffer for an Arg, or an image for a Go image.
func roomFor(d *Device, value any) (io.Closer, error) {
	slice, isSlice := value.(Arg)
	if !isSlice {
		size := value.(image.Image).Bounds().Size()
		return NewBlankImage(d, ImageSpec{Width: size.X, Height: size.Y})
	}
	m, err := allocate(d, float64(slice.count*slice.element.raw.Info().Size), func(raw cshim.Device) (cshim.Memory, error) {
		return raw.NewMemory(cshim.Buffer, slice.element.raw, slice.count, nil)
	})
	return &Buffer[byte]{memory: m}, err // the engine knows the true type
}

// A shardPart is a shard's rows of one slice, and perhaps a copy of them.
type shardPart struct {
	access       int
	rows, copied []byte
}

var shardCopies sync.Pool // of *[]byte

func copyOfRows(rows []byte) []byte {
	if spare, ok := shardCopies.Get().(*[]byte); ok && cap(*spare) >= len(rows) {
		return append((*spare)[:0], rows...)
	}
	return slices.Clone(rows)
}

// runShard leaves the shard's rows with their results or, after an error, fit for another try.
//
// A recalled kernel runs on. Where it could still reach the caller's memory it works on copies, which
// become the rows on success. Elsewhere it works on the rows, and copies put back those that it reads too.
func (r *shardRunner) runShard(ctx context.Context, shard rowSpan, inPlace bool) error {
	onCopies := !inPlace && r.kernel.device.SharesMemory()
	args, grid, run := slices.Clone(r.args), r.job.gridOf(shard), r.run
	var parts []shardPart
	for i, arg := range args {
		whole, ok := arg.(ShardArg)
		if !ok {
			continue
		} else if whole.position != nil {
			args[i] = whole.position(shard)
			continue
		}
		own := whole.part(shard, r.job.rows)
		part := shardPart{access: own.slice.access, rows: own.bytes()}
		if onCopies || part.access == cshim.InOut {
			part.copied = copyOfRows(part.rows)
		}
		if onCopies {
			own.slice.data = unsafe.Pointer(unsafe.SliceData(part.copied))
		}
		args[i], parts = own.slice, append(parts, part)
	}
	err := await(ctx, onCopies, func() error { return run(ctx, grid, args...) })
	if onCopies && err != nil {
		return err // and the copies may still be in use
	}
	for _, part := range parts {
		switch {
		case onCopies && part.access != cshim.In, err != nil && part.access == cshim.InOut:
			copy(part.rows, part.copied)
		case err != nil && part.access == cshim.Out && ctx.Err() == nil:
			clear(part.rows) // the next try may skip elements that a broken device wrote
		}
		if part.copied != nil {
			spare := part.copied
			shardCopies.Put(&spare)
		}
	}
	return err
}

func (r *shardRunner) close() {
	for _, sent := range r.shared {
		_ = sent.Close()
	}
}
