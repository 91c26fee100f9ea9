package gocl

import (
	"context"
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

var shardBackups = sync.Pool{New: func() any { return new([]byte) }}

// share sends the arguments that all shards have in common, unless they are there.
func (r *shardRunner) share(ctx context.Context) error {
	for i, arg := range r.args {
		if shared, ok := arg.(sharedArg); ok {
			sent, err := r.send(ctx, shared.value)
			if err != nil {
				return err
			}
			r.args[i], r.shared = sent, append(r.shared, sent)
		}
	}
	return nil
}

// send copies an Arg or a Go image to the device.
func (r *shardRunner) send(ctx context.Context, value any) (io.Closer, error) {
	device := r.kernel.device
	slice, isSlice := value.(Arg)
	// Only the copy is kept waiting for, since it reads the caller's memory.
	sent, err := unlessCancelled(ctx, func() (io.Closer, error) {
		if !isSlice {
			size := value.(image.Image).Bounds().Size()
			return NewBlankImage(device, ImageSpec{Width: size.X, Height: size.Y})
		}
		m, err := allocate(device, float64(slice.count*slice.element.raw.Info().Size), func(raw cshim.Device) (cshim.Memory, error) {
			return raw.NewMemory(cshim.Buffer, slice.element.raw, slice.count, nil)
		})
		return &Buffer[byte]{memory: m}, err // the engine knows the true type
	}, func(late io.Closer) { _ = late.Close() })
	if err != nil {
		return nil, err
	}
	if err := device.Do(ctx, Copy(sent, value)); err != nil {
		_ = sent.Close()
		return nil, err
	}
	return sent, nil
}

// runShard leaves the shard's rows with their results or, after an error, fit for another try.
func (r *shardRunner) runShard(ctx context.Context, shard rowSpan, inPlace bool) error {
	args, backup := slices.Clone(r.args), shardBackups.Get().(*[]byte)
	defer shardBackups.Put(backup)
	*backup = (*backup)[:0]
	var parts []ShardArg
	for i, arg := range args {
		whole, ok := arg.(ShardArg)
		if !ok {
			continue
		} else if whole.position != nil {
			args[i] = whole.position(shard)
			continue
		}
		part := whole.part(shard, r.job.rows)
		args[i], parts = part.slice, append(parts, part)
		if part.slice.access == cshim.InOut {
			*backup = append(*backup, part.bytes()...)
		} else if part.slice.access == cshim.In && !inPlace && r.kernel.device.SharesMemory() {
			// A recalled kernel runs on, and must not be reading the caller's memory after Run has succeeded.
			sent, err := r.send(ctx, part.slice)
			if err != nil {
				return err
			}
			defer sent.Close()
			args[i] = sent
		}
	}
	err := r.run(ctx, r.job.gridOf(shard), args...)
	if err != nil {
		saved := *backup
		for _, part := range parts {
			if part.slice.access == cshim.InOut {
				saved = saved[copy(part.bytes(), saved):]
			} else if part.slice.access == cshim.Out && ctx.Err() == nil {
				clear(part.bytes()) // the next try may skip elements that a broken device wrote
			}
		}
	}
	return err
}

func (r *shardRunner) close() {
	for _, sent := range r.shared {
		_ = sent.Close()
	}
}
