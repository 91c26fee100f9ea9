package gocl

import (
	"context"
	"io"
	"sync"

	"github.com/gocl/gocl/cshim"
	"github.com/gocl/gocl/gocl/internal/private"
)

// algoState is what package algo keeps for a device, and closes with it.
type algoState struct {
	once  sync.Once
	state io.Closer
}

func (a *algoState) get(create func() io.Closer) io.Closer {
	a.once.Do(func() { a.state = create() })
	return a.state
}

func (a *algoState) close() {
	if state := a.get(func() io.Closer { return nil }); state != nil {
		_ = state.Close()
	}
}

func (k *Kernel) isCached() bool { return peek(k.handle, cshim.Kernel.IsCached) }

func init() {
	private.PlannedCommand = func(plan func(context.Context, any, *private.Sequence) (any, error)) any {
		return Command{plan: func(ctx context.Context, d *Device, sequence *private.Sequence) ([]Command, error) {
			steps, err := plan(ctx, d, sequence)
			return steps.([]Command), err
		}}
	}
	private.HostStep = func(f func() error) any { return Command{onHost: f} }
	private.SpanOf = func(buffer any) private.Span {
		return buffer.(interface{ storageSpan() private.Span }).storageSpan()
	}
	private.NewScratch = func(device, like any, n int) (any, error) {
		return like.(interface {
			newScratch(*Device, int) (any, error)
		}).newScratch(device.(*Device), n)
	}
	private.StateOf = func(device any, create func() io.Closer) io.Closer { return device.(*Device).algo.get(create) }
	private.IsCached = func(kernel any) bool { return kernel.(*Kernel).isCached() }
	private.IsLost = func(buffer any) bool {
		h, _ := buffer.(deviceMemory).memoryHandle()
		return peek(h, cshim.Memory.IsLost)
	}
	private.QuirksOf = func(device any) private.Quirks {
		quirks := peek(device.(*Device).handle, cshim.Device.Quirks)
		return private.Quirks{
			RunsPTX:                   quirks&cshim.RunsPTX != 0,
			WidensTrueTo255:           quirks&cshim.WidensTrueTo255 != 0,
			LimitsLoopsAndLocalMemory: quirks&cshim.LimitsLoopsAndLocalMemory != 0,
		}
	}
}
