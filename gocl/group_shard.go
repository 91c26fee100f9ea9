package gocl

import (
	"context"
	"errors"
	"image"
	"io"
	"slices"
	"sync"

	"github.com/gocl/gocl/cshim"
)

// A shardRunner runs one job's shards on one member, one at a time.
type shardRunner struct {
	groupMember
	job    *groupJob
	args   []any       // the job's, with shared ones replaced as they reach the device
	shared []io.Closer // those replacements
}

// share sends the arguments that all shards have in common, unless they are there.
func (r *shardRunner) share(ctx context.Context) error {
	for i, arg := range r.args {
		shared, ok := arg.(sharedArg)
		if !ok {
			continue
		}
		device := r.device
		room, err := roomWithin(ctx, device, shared.value)
		if err != nil {
			return err
		}
		if err := device.Do(ctx, Copy(room, shared.value)); err != nil {
			_ = room.Close()
			return errors.Unwrap(err) // its position says nothing
		}
		r.args[i], r.shared = room, append(r.shared, room)
	}
	return nil
}

// roomWithin is roomFor, which takes no context, for a server that may never answer. The garbage collector closes
// a room that comes late.
func roomWithin(ctx context.Context, d *Device, value any) (io.Closer, error) {
	var room io.Closer
	made := make(chan error, 1)
	go func() {
		var err error
		room, err = roomFor(d, value)
		made <- err
	}()
	select {
	case err := <-made:
		return room, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// roomFor makes a buffer for an Arg, or an image for a Go image.
func roomFor(d *Device, value any) (io.Closer, error) {
	slice, isSlice := value.(Arg)
	if !isSlice {
		return NewBlankImage(d, specFor(value.(image.Image)))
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

func newShardPart(access int, rows []byte) shardPart {
	if access != cshim.InOut {
		return shardPart{access: access, rows: rows}
	}
	return shardPart{access, rows, copyOfRows(rows)}
}

var shardCopies sync.Pool // of *[]byte

func copyOfRows(rows []byte) []byte {
	if spare, ok := shardCopies.Get().(*[]byte); ok && cap(*spare) >= len(rows) {
		return append((*spare)[:0], rows...)
	}
	return slices.Clone(rows)
}

// runShard leaves the shard's rows with their results or, after an error, fit for another try: copies put back
// those that the kernel reads too.
func (r *shardRunner) runShard(ctx context.Context, shard rowSpan) error {
	args := slices.Clone(r.args)
	var parts []shardPart
	for i, arg := range args {
		whole, ok := arg.(ShardArg)
		if !ok {
			continue
		} else if whole.position != nil {
			args[i] = whole.position(shard)
			continue
		}
		if whole.image != nil {
			args[i], parts = whole.imagePart(shard, r.job.rows, parts)
			continue
		}
		own := whole.part(shard, r.job.rows)
		args[i], parts = own.slice, append(parts, newShardPart(own.slice.access, own.bytes()))
	}
	err := r.run(ctx, r.job.gridOf(shard), args...)
	for _, part := range parts {
		switch {
		case err != nil && part.access == cshim.InOut:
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
