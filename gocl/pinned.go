package gocl

import (
	"unsafe"

	"github.com/gocl/gocl/cshim"
)

// Pinned keeps a slice page-locked.
type Pinned struct{ handle *handle[cshim.View] }

// Pin page-locks s until Close, so that a discrete GPU transfers it, or any part of it, at the full
// speed of the bus and with no copy on the host. Pinning costs about as much as a transfer, so it pays
// for slices that are used again. On other devices it does nothing. The slice stays ordinary Go memory.
func Pin[T any](d *Device, s []T) (*Pinned, error) {
	if _, err := elementType[T](); err != nil {
		return nil, err
	}
	return create(d, func(raw cshim.Device) (*Pinned, error) {
		view, err := raw.Pin(unsafe.Pointer(unsafe.SliceData(s)), len(s)*int(unsafe.Sizeof(s[0])))
		if err != nil {
			return nil, err
		}
		return &Pinned{newHandle(view)}, nil
	})
}

// Close unlocks the slice.
func (p *Pinned) Close() error {
	orClosed(p).handle.close()
	return nil
}
