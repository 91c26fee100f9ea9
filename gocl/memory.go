package gocl

import (
	"context"
	"errors"
	"runtime"
	"time"
	"unsafe"

	"github.com/gocl/gocl/cshim"
)

// memory is what buffers, images and pipes have in common.
type memory struct {
	handle *handle[cshim.Memory]
	device *Device
}

type deviceMemory interface {
	memoryHandle() (h *handle[cshim.Memory], what string)
}

// do runs one command on the memory's device, which may have been closed since.
func (m memory) do(ctx context.Context, what string, kind int, args ...any) error {
	if m.handle == nil {
		return closedError(what)
	}
	c := newCall(1)
	_, err := c.run(ctx, m.device, cshim.Device{}, c.addCommand(kind, nil, &Grid{}, args))
	return err
}

// raw gives the cl_mem, after the commands that queues have on it.
func (m memory) raw() uintptr {
	return peek(m.handle, func(raw cshim.Memory) uintptr {
		m.device.calls.take()
		defer m.device.calls.leave()
		return raw.Raw()
	})
}

// allocate makes memory of about that size. Go's collector knows nothing of device memory, so when there
// is no room it is asked to close the objects that were forgotten.
func allocate(d *Device, size float64, f func(cshim.Device) (cshim.Memory, error)) (memory, error) {
	raw, err := create(d, f)
	if errors.Is(err, ErrOutOfMemory) && size <= float64(d.info.MaxAlloc) {
		collectForgotten()
		raw, err = create(d, f)
	}
	if err != nil {
		return memory{}, err
	}
	return memory{newHandle(raw), d}, nil
}

var collecting = newSlots(1)

// collectForgotten runs one collection for all the callers that come meanwhile.
func collectForgotten() {
	defer collecting.leave()
	if !collecting.tryEnter() {
		collecting.take()
		return
	}
	runtime.GC()
	// Cleanups run on other goroutines, and nothing tells when the last has, so this waits for a lull.
	for seen, giveUp := int64(-1), time.Now().Add(5*time.Second); time.Now().Before(giveUp); {
		begun := forgotten.begun.Load()
		if begun == seen && forgotten.ended.Load() == begun {
			return
		}
		seen = begun
		time.Sleep(10 * time.Millisecond)
	}
}

func newElements[T any](d *Device, kind, n int, contents *T) (memory, error) {
	t, err := elementType[T]()
	if err != nil {
		return memory{}, err
	}
	return allocate(d, float64(n)*float64(unsafe.Sizeof(*contents)), func(raw cshim.Device) (cshim.Memory, error) {
		return raw.NewMemory(kind, t, n, unsafe.Pointer(contents))
	})
}
