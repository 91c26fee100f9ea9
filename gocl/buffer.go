package gocl

import (
	"cmp"
	"context"
	"unsafe"

	"github.com/gocl/gocl/cshim"
	"github.com/gocl/gocl/gocl/internal/private"
)

// Buffer is an array on a device. T is a number, a vector or a struct with no pointers.
type Buffer[T any] struct {
	memory memory
	length int
	span   private.Span
}

// NewBuffer makes a buffer of n zeros.
func NewBuffer[T any](d *Device, n int) (*Buffer[T], error) {
	return newBuffer[T](d, cshim.Buffer, n, nil)
}

// BufferOf makes a buffer that holds a copy of s.
func BufferOf[T any](d *Device, s []T) (*Buffer[T], error) {
	return newBuffer(d, cshim.Buffer, len(s), unsafe.SliceData(s))
}

// NewSVM makes a buffer of n zeros in shared virtual memory. It keeps its [Buffer.Address], so it may
// hold pointers into itself and other such buffers, which a kernel that is given any of them can follow.
// So the garbage collector frees a forgotten one only once all of the device's are forgotten or closed.
func NewSVM[T any](d *Device, n int) (*Buffer[T], error) { return newBuffer[T](d, cshim.SVM, n, nil) }

func newBuffer[T any](d *Device, kind, n int, contents *T) (*Buffer[T], error) {
	m, err := newElements(d, kind, n, contents)
	if err != nil {
		return nil, err
	}
	return bufferOver[T](m, n), nil
}

func bufferOver[T any](m memory, n int) *Buffer[T] {
	b := &Buffer[T]{memory: m, length: n}
	b.span.Storage, b.span.Offset = m.handle.raw.Span()
	if m.handle.raw.Address() != 0 {
		m.device.svm.add(m.handle)
	}
	return b
}

func (*Buffer[T]) newScratch(d *Device, n int) (any, error) {
	return newBuffer[T](d, cshim.Scratch, n, nil)
}

func (b *Buffer[T]) storageSpan() private.Span { return b.span }

func (b *Buffer[T]) memoryHandle() (*handle[cshim.Memory], string) {
	return orClosed(b).memory.handle, "buffer"
}

func (b *Buffer[T]) do(ctx context.Context, kind int, args ...any) error {
	return orClosed(b).memory.do(ctx, "buffer", kind, args...)
}

// Len gives the number of elements.
func (b *Buffer[T]) Len() int { return orClosed(b).length }

// Device gives the device that holds the buffer.
func (b *Buffer[T]) Device() *Device { return orClosed(b).memory.device }

// Read copies the buffer to dst, which has the same length. To read a part, take a [Buffer.Slice].
func (b *Buffer[T]) Read(ctx context.Context, dst []T) error { return b.do(ctx, cshim.Copy, dst, b) }

// Write copies src, which has the same length, to the buffer.
func (b *Buffer[T]) Write(ctx context.Context, src []T) error { return b.do(ctx, cshim.Copy, b, src) }

// CopyTo copies the buffer to dst, which has the same length and device. They may overlap.
func (b *Buffer[T]) CopyTo(ctx context.Context, dst *Buffer[T]) error {
	return b.do(ctx, cshim.Copy, dst, b)
}

// Fill sets every element to value.
func (b *Buffer[T]) Fill(ctx context.Context, value T) error { return b.do(ctx, cshim.Fill, b, value) }

// Slice gives elements [low, high) as a buffer that shares their storage. The storage lives until every
// buffer over it is closed.
//
// A slice that starts at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN bits is always used where it lies. So is any other
// of gocl's own memory on a CPU or an NVIDIA GPU, if the kernel only indexes it, as in x[i], and no write can reach it through an overlapping argument.
// Otherwise each launch copies it on the device, and back unless it is only read. [Statistics.BytesRealigned] counts that.
func (b *Buffer[T]) Slice(low, high int) (*Buffer[T], error) {
	return derive[T](b, high-low, func(raw cshim.Memory) (cshim.Memory, error) { return raw.Slice(low, high) })
}

// View gives the bytes of b as a buffer of U that shares their storage, as for a kernel that takes floats as uchar*.
// They must be a whole number of U, and start where a U can. The view is closed on its own, like a [Buffer.Slice].
func View[U, T any](b *Buffer[T]) (*Buffer[U], error) {
	t, err := elementType[U]()
	if err != nil {
		return nil, err
	}
	length := b.Len() * int(unsafe.Sizeof(*new(T))) / max(int(unsafe.Sizeof(*new(U))), 1)
	return derive[U](b, length, func(raw cshim.Memory) (cshim.Memory, error) { return raw.As(t) })
}

func derive[U, T any](b *Buffer[T], length int, f func(cshim.Memory) (cshim.Memory, error)) (*Buffer[U], error) {
	raw, err := ask(orClosed(b).memory.handle, "buffer", f)
	if err != nil {
		return nil, err
	}
	return bufferOver[U](memory{newHandle(raw), b.memory.device}, length), nil
}

// Map calls f with the buffer as a slice, to read and write. That copies nothing on a device that shares
// the host's memory. The slice is valid until f returns. A command that starts meanwhile, on a buffer
// that has any of those elements, is [ErrInvalid]. Like [Buffer.Write], Map counts as writing every element,
// and does not wait for another goroutine's blocking call.
func (b *Buffer[T]) Map(ctx context.Context, f func([]T) error) error {
	if f == nil {
		return invalid("Map needs a function")
	}
	ctx = orBackground(ctx)
	mapping, err := ask(orClosed(b).memory.handle, "buffer", func(raw cshim.Memory) (cshim.Mapping, error) {
		calls := b.memory.device.calls
		if err := calls.enter(ctx); err != nil {
			return cshim.Mapping{}, err
		}
		call := raw.Map(isCancellable(ctx))
		err := errorOfCall(ctx, call, waitInEngine)
		mapping := call.Collect()
		if err != nil {
			// Unmapping writes the buffer, so it must come before whatever the caller does next.
			mapping.View.Release()
		}
		releaseJob(call.Job, calls.leave)
		return mapping, err
	})
	if err != nil {
		return err
	}
	return closeAfter(mapping.View, func() error { return f(unsafe.Slice((*T)(mapping.Data), b.length)) })
}

func closeAfter(view cshim.View, f func() error) (err error) {
	defer func() { err = cmp.Or(err, translate(view.Close())) }()
	return f()
}

// Address gives where kernels see a buffer from [NewSVM]. It is 0 for any other.
func (b *Buffer[T]) Address() uint64 { return peek(orClosed(b).memory.handle, cshim.Memory.Address) }

// Handle gives the cl_mem, which may be longer than the buffer. It is 0 for a slice that starts off the
// device's base alignment. Like a blocking call, it first waits for the commands that queues have on the buffer.
//
// A cl_mem that another library retains keeps its contents after Close, unless it is from [NewSVM].
func (b *Buffer[T]) Handle() uintptr { return orClosed(b).memory.raw() }

// Close lets go of the buffer. Commands that are using it go on.
func (b *Buffer[T]) Close() error {
	h := orClosed(b).memory.handle
	h.close()
	if h != nil && h.keeps != nil {
		b.memory.device.svm.remove(h)
	}
	return nil
}
