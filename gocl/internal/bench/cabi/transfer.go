package cabi

// #include "gocl.h"
import "C"

import (
	"runtime"
	"unsafe"
)

// Transfers moves floats between two slices and two buffers. The sources hold the same data.
type Transfers struct {
	device                     *C.gocl_device
	hostSrc, hostDst, src, dst C.gocl_arg
	first                      C.gocl_arg // the source's first element, as a value
	args                       *[2]C.gocl_arg
	command                    *C.gocl_command
	pins                       runtime.Pinner
}

// NewTransfers makes the buffers.
func NewTransfers(src, dst []float32) *Transfers {
	t, n := &Transfers{device: device(), args: new([2]C.gocl_arg)}, C.int64_t(len(src))
	t.pins.Pin(&src[0])
	t.pins.Pin(&dst[0])
	t.pins.Pin(t.args)
	t.hostSrc, t.hostDst = C.gocl_in(C.GOCL_FLOAT, unsafe.Pointer(&src[0]), n), C.gocl_out(C.GOCL_FLOAT, unsafe.Pointer(&dst[0]), n)
	t.first, t.command = C.gocl_real(C.double(src[0])), &C.gocl_command{arg_count: 2, args: &t.args[0]}
	var from, to *C.gocl_memory
	check(C.gocl_memory_create(t.device, C.GOCL_BUFFER, t.hostSrc._type, n, unsafe.Pointer(&src[0]), &from))
	check(C.gocl_memory_create(t.device, C.GOCL_BUFFER, t.hostSrc._type, n, nil, &to))
	t.src, t.dst = C.gocl_mem(from), C.gocl_mem(to)
	return t
}

func (t *Transfers) do(kind C.uint32_t, to, from C.gocl_arg) {
	t.command.kind, *t.args = kind, [2]C.gocl_arg{to, from}
	check(C.gocl_do(t.device, t.command, 1, nil))
}

// Write copies the source slice to the destination buffer.
func (t *Transfers) Write() { t.do(C.GOCL_COPY, t.dst, t.hostSrc) }

// Read copies the source buffer to the destination slice.
func (t *Transfers) Read() { t.do(C.GOCL_COPY, t.hostDst, t.src) }

// Fill sets the destination buffer to the source's first element.
func (t *Transfers) Fill() { t.do(C.GOCL_FILL, t.dst, t.first) }

// Copy copies the source buffer to the destination buffer.
func (t *Transfers) Copy() { t.do(C.GOCL_COPY, t.dst, t.src) }

// Fetch copies the destination buffer to the destination slice.
func (t *Transfers) Fetch() { t.do(C.GOCL_COPY, t.hostDst, t.dst) }

// Close releases the buffers and the slices.
func (t *Transfers) Close() error {
	C.gocl_memory_release((*C.gocl_memory)(t.src.data))
	C.gocl_memory_release((*C.gocl_memory)(t.dst.data))
	t.pins.Unpin()
	return nil
}
