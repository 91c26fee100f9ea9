// Package cabi runs commands through gocl.h as a C program would, with arguments described once.
// A failed call panics.
package cabi

/*
#cgo CFLAGS: -I${SRCDIR}/../../../../cshim
#include <stdlib.h>
#include "gocl.h"
*/
import "C"

import (
	"image"
	"runtime"
	"sync"
	"unsafe"

	_ "github.com/gocl/gocl/cshim" // holds the functions of gocl.h
)

// Particle is the one struct that a Launch can describe.
type Particle struct{ Mass, Vx, Vy float32 }

// A Launch is a kernel with its grid and arguments.
type Launch struct {
	kernel *C.gocl_kernel
	grid   C.gocl_grid
	args   []C.gocl_arg
	pins   runtime.Pinner
}

var device = sync.OnceValue(func() (opened *C.gocl_device) {
	check(C.gocl_device_open(nil, &opened))
	return opened
})

func check(err *C.gocl_error) {
	if err != nil {
		defer C.gocl_error_free(err)
		panic(C.GoString(err.message))
	}
}

// NewLaunch takes ints, images, and slices of float32, uint32 or Particle. The last is the kernel's result,
// which is also uploaded if the kernel accumulates.
func NewLaunch(source, name string, items, group []int, args []any, accumulates bool) *Launch {
	sourceText, nameText := C.CString(source), C.CString(name)
	defer C.free(unsafe.Pointer(sourceText))
	defer C.free(unsafe.Pointer(nameText))
	var kernel *C.gocl_kernel
	check(C.gocl_kernel_build(device(), sourceText, nameText, &kernel))
	l := &Launch{kernel: kernel, grid: C.gocl_grid{dims: C.uint32_t(len(items))}}
	for i, size := range items {
		if l.grid.size[i] = C.int64_t(size); group != nil {
			l.grid.group[i] = C.int64_t(group[i])
		}
	}
	params := unsafe.Slice(C.gocl_kernel_describe(kernel).params, len(args))
	for i, arg := range args {
		l.args = append(l.args, l.describe(arg, params[i]._type))
	}
	if !accumulates {
		l.args[len(args)-1].access = C.GOCL_OUT
	}
	return l
}

func (l *Launch) describe(arg any, declared *C.gocl_type) C.gocl_arg {
	pinned := func(pointer unsafe.Pointer) unsafe.Pointer { l.pins.Pin(pointer); return pointer }
	slice := func(data unsafe.Pointer, n int) C.gocl_arg {
		return C.gocl_arg{kind: C.GOCL_ARG_SLICE, _type: declared, data: pinned(data), count: C.int64_t(n)}
	}
	switch arg := arg.(type) {
	case int:
		return C.gocl_int(C.int64_t(arg))
	case []float32:
		return slice(unsafe.Pointer(&arg[0]), len(arg))
	case []uint32:
		return slice(unsafe.Pointer(&arg[0]), len(arg))
	case []Particle:
		return slice(unsafe.Pointer(&arg[0]), len(arg))
	case *image.RGBA:
		return C.gocl_arg{kind: C.GOCL_ARG_PICTURE, data: pinned(unsafe.Pointer(&C.gocl_picture{
			width: C.uint32_t(arg.Rect.Dx()), height: C.uint32_t(arg.Rect.Dy()),
			pixels: pinned(unsafe.Pointer(&arg.Pix[0])), stride: C.uint64_t(arg.Stride),
		}))}
	}
	return C.gocl_arg{kind: C.GOCL_ARG_NULL}
}

// Run launches the kernel and waits.
func (l *Launch) Run() { check(C.gocl_run(l.kernel, l.grid, &l.args[0], C.uint32_t(len(l.args)))) }

// Close releases the kernel and the arguments.
func (l *Launch) Close() error {
	C.gocl_kernel_release(l.kernel)
	l.pins.Unpin()
	return nil
}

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
