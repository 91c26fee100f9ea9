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
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	_ "github.com/gocl/gocl/cshim" // holds the functions of gocl.h
)

// Later is given the release of each thing that a command holds.
type Later func(release func())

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

// pin takes a pointer or a slice.
func (later Later) pin(value any) unsafe.Pointer {
	pointer, pinner := reflect.ValueOf(value).UnsafePointer(), new(runtime.Pinner)
	pinner.Pin(pointer)
	later(pinner.Unpin)
	return pointer
}

// Launch takes ints, images and slices. The last is the kernel's result, which is also uploaded if the kernel accumulates.
func (later Later) Launch(source, name string, items, group []int, values []any, accumulates bool) (run func()) {
	sourceText, nameText := C.CString(source), C.CString(name)
	defer C.free(unsafe.Pointer(sourceText))
	defer C.free(unsafe.Pointer(nameText))
	var kernel *C.gocl_kernel
	check(C.gocl_kernel_build(device(), sourceText, nameText, &kernel))
	later(func() { C.gocl_kernel_release(kernel) })
	grid, args := C.gocl_grid{dims: C.uint32_t(len(items))}, make([]C.gocl_arg, len(values))
	for i, size := range items {
		if grid.size[i] = C.int64_t(size); group != nil {
			grid.group[i] = C.int64_t(group[i])
		}
	}
	for i, param := range unsafe.Slice(C.gocl_kernel_describe(kernel).params, len(values)) {
		switch value := values[i].(type) {
		case int:
			args[i] = C.gocl_int(C.int64_t(value))
		case *image.RGBA:
			args[i] = C.gocl_arg{kind: C.GOCL_ARG_PICTURE, data: later.pin(&C.gocl_picture{
				width: C.uint32_t(value.Rect.Dx()), height: C.uint32_t(value.Rect.Dy()), pixels: later.pin(value.Pix), stride: C.uint64_t(value.Stride),
			})}
		default:
			args[i] = C.gocl_arg{kind: C.GOCL_ARG_SLICE, _type: param._type, data: later.pin(value), count: C.int64_t(reflect.ValueOf(value).Len())}
		}
	}
	if !accumulates {
		args[len(args)-1].access = C.GOCL_OUT
	}
	return func() { check(C.gocl_run(kernel, grid, &args[0], C.uint32_t(len(args)))) }
}

// Transfers makes a source buffer that holds in, and a destination buffer. It returns a copy from one to the other,
// a fill with in[0], a read into out, a write of in, and a fetch of the destination buffer into out.
func (later Later) Transfers(in, out []float32) map[string]func() {
	n, opened := C.int64_t(len(in)), device()
	hostIn, hostOut := C.gocl_in(C.GOCL_FLOAT, later.pin(in), n), C.gocl_out(C.GOCL_FLOAT, later.pin(out), n)
	buffer := func(data unsafe.Pointer) C.gocl_arg {
		var memory *C.gocl_memory
		check(C.gocl_memory_create(opened, C.GOCL_BUFFER, hostIn._type, n, data, &memory))
		later(func() { C.gocl_memory_release(memory) })
		return C.gocl_mem(memory)
	}
	do := func(kind C.uint32_t, args ...C.gocl_arg) func() {
		command := &C.gocl_command{kind: kind, arg_count: 2, args: (*C.gocl_arg)(later.pin(args))}
		return func() { check(C.gocl_do(opened, command, 1, nil)) }
	}
	src, dst := buffer(hostIn.data), buffer(nil)
	return map[string]func(){
		"copy": do(C.GOCL_COPY, dst, src), "fill": do(C.GOCL_FILL, dst, C.gocl_real(C.double(in[0]))),
		"read": do(C.GOCL_COPY, hostOut, src), "write": do(C.GOCL_COPY, dst, hostIn), "fetch": do(C.GOCL_COPY, hostOut, dst),
	}
}
