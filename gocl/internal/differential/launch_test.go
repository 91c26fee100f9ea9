package differential

import (
	"context"
	"errors"
	"io"

	"github.com/gocl/gocl/gocl"
)

// A launch is a call that is being made.
type launch struct {
	*side
	*call
	buffers map[*array]buffer
	opened  []io.Closer
}

// view gives part of an array's buffer, which it makes on first use.
func (l *launch) view(a *array, low, high int) (buffer, error) {
	if l.buffers[a] == nil {
		whole, err := a.upload(l.dev, a.bytes)
		if err != nil {
			return nil, err
		}
		l.buffers[a], l.opened = whole, append(l.opened, whole)
	}
	view, err := a.view(l.buffers[a], low, high)
	if err == nil {
		l.opened = append(l.opened, view)
	}
	return view, err
}

// run returns what Execute does, and leaves the buffers' contents in their arrays.
func (l *launch) run() (result []byte, err error) {
	defer func() {
		for a, b := range l.buffers {
			err = errors.Join(err, l.dev.Do(context.Background(), gocl.Copy(a.slice(a.bytes, asSlice), b)))
		}
		for _, object := range l.opened {
			err = errors.Join(err, object.Close())
		}
	}()
	args := make([]any, len(l.args))
	for i, arg := range l.args {
		if args[i], err = arg.make(l); err != nil {
			return nil, err
		}
	}
	if l.method == byExecute {
		return l.execute(args)
	}
	ctx, grid := context.Background(), l.shape.grid()
	switch l.method {
	case byCancellable:
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		return nil, l.built.Run(ctx, grid, args...)
	case byDo:
		return nil, l.dev.Do(ctx, l.built.Call(grid, args...))
	case byQueue, byOutOfOrder:
		return nil, l.queues[l.method].Submit(l.built.Call(grid, args...)).Wait(ctx)
	}
	return nil, l.built.Run(ctx, grid, args...)
}

func (l *launch) execute(args []any) ([]byte, error) {
	k := l.kernel
	if !l.impliedGrid {
		args = append(args, l.shape.grid())
	}
	if k.params != nil {
		return k.params[len(k.params)-1].execute(k, args)
	}
	img, err := gocl.ExecuteImage(k.source, k.name, gocl.Best, gocl.Best, args...)
	if err != nil {
		return nil, err
	}
	return img.Pix, nil
}

const dirtySource = `kernel void dirty(global uint* a, global uint* b) {
  a[get_global_id(0)] = b[get_global_id(0)] = 0x44444444;
}`

// dirty leaves numbers in pooled blocks of about the sizes that the call will ask for.
func (l *launch) dirty() error {
	size := 4
	if params := l.kernel.params; params != nil {
		size = params[len(params)-1].size
	}
	words := (l.shape.reach()*size/256 + 1) * 64
	grid := gocl.Over(words).Group(16)
	// A misaligned slice is more likely to be copied.
	a, b := make([]uint32, words+1)[1:], make([]uint32, words+1)[1:]
	if l.method == byExecute {
		_, err := gocl.ExecuteAs[uint32](dirtySource, "dirty", gocl.Best, gocl.Best, grid, a)
		return err
	}
	return l.dirtier.Run(context.Background(), grid, gocl.In(a), gocl.In(b))
}
