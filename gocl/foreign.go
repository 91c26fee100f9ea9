package gocl

import "github.com/gocl/gocl/cshim"

// WithContext makes [Open] use another library's cl_context and one of its cl_device_ids, or its first if device is 0.
// The options that choose a device do not count then. gocl retains the context for as long as it needs it,
// and the caller still releases its own reference, at any time. With [Isolated] it is [ErrUnsupported].
func WithContext(context, device uintptr) Option {
	return func(o *openOptions) { o.Shared, o.Context, o.ID = true, context, device }
}

// BufferFromHandle makes a buffer of the first n elements of a cl_mem, which another library has made in the context of d.
// Nothing is copied, and the memory is outside the budget. gocl retains the cl_mem until the buffer is closed and its commands
// are done, and the caller still releases its own reference, at any time.
//
// OpenCL does not order two libraries' queues, so let each finish its commands before the other uses the memory.
func BufferFromHandle[T any](d *Device, mem uintptr, n int) (*Buffer[T], error) {
	t, err := elementType[T]()
	if err != nil {
		return nil, err
	}
	raw, err := create(d, func(raw cshim.Device) (cshim.Memory, error) { return raw.BufferFromRaw(mem, t, n) })
	if err != nil {
		return nil, err
	}
	return bufferOver[T](memory{newHandle(raw), d}, n), nil
}

// ImageFromHandle is [BufferFromHandle] for an image, whose shape, format and size the driver tells.
func ImageFromHandle(d *Device, mem uintptr) (*Image, error) {
	raw, err := create(d, func(raw cshim.Device) (cshim.Memory, error) { return raw.ImageFromRaw(mem) })
	if err != nil {
		return nil, err
	}
	return imageOver(memory{newHandle(raw), d}), nil
}
