package gocl

import "github.com/gocl/gocl/cshim"

// Pipe carries packets from one kernel to another, first in, first out. Kernels that use one are built
// with Flags("-cl-std=CL2.0").
type Pipe[T any] struct{ memory memory }

// NewPipe makes an empty pipe with room for n packets.
func NewPipe[T any](d *Device, n int) (*Pipe[T], error) {
	m, err := newElements[T](d, cshim.Pipe, n, nil)
	if err != nil {
		return nil, err
	}
	return &Pipe[T]{m}, nil
}

func (p *Pipe[T]) memoryHandle() (*handle[cshim.Memory], string) {
	return orClosed(p).memory.handle, "pipe"
}

// Handle gives the cl_mem, as [Buffer.Handle] does.
func (p *Pipe[T]) Handle() uintptr { return orClosed(p).memory.raw() }

// Close lets go of the pipe. Kernels that are using it go on.
func (p *Pipe[T]) Close() error {
	orClosed(p).memory.handle.close()
	return nil
}
