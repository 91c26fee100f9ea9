// Package plain is the benchmark's baseline: OpenCL as a thin Go binding offers it. The context, programs
// and buffers are made once; transfers block; the driver chooses the work-group size. It also binds CLBlast.
//
// A failed call panics. A Device is not safe for concurrent use.
package plain

/*
#cgo CFLAGS: -DCL_TARGET_OPENCL_VERSION=120
#cgo linux windows LDFLAGS: -lOpenCL
#cgo darwin LDFLAGS: -framework OpenCL
#include <stdlib.h>
#include "opencl.h"
*/
import "C"

import (
	"fmt"
	"slices"
	"unsafe"
)

const maxListed = 64

// Device is a context with one in-order queue.
type Device struct {
	context C.cl_context
	queue   C.cl_command_queue
	later   func(release func())
}

// Open opens a device by its platform's name, since loaders order platforms differently.
// It gives later the release of each thing that it makes, then or afterwards.
func Open(platformName string, index int, later func(release func())) *Device {
	var platforms [maxListed]C.cl_platform_id
	var count C.cl_uint
	check("clGetPlatformIDs", C.clGetPlatformIDs(maxListed, &platforms[0], &count))
	at := slices.IndexFunc(platforms[:min(count, maxListed)], func(p C.cl_platform_id) bool {
		var name [1024]C.char
		status := C.clGetPlatformInfo(p, C.CL_PLATFORM_NAME, C.size_t(len(name)), unsafe.Pointer(&name), nil)
		return status == C.CL_SUCCESS && C.GoString(&name[0]) == platformName
	})
	if at < 0 {
		panic("no platform is named " + platformName)
	}
	var ids [maxListed]C.cl_device_id
	check("clGetDeviceIDs", C.clGetDeviceIDs(platforms[at], C.CL_DEVICE_TYPE_ALL, maxListed, &ids[0], nil))

	var status C.cl_int
	d := &Device{context: C.clCreateContext(nil, 1, &ids[index], nil, nil, &status), later: later}
	d.own("clCreateContext", status, func() { C.clReleaseContext(d.context) })
	d.queue = C.clCreateCommandQueue(d.context, ids[index], 0, &status)
	d.own("clCreateCommandQueue", status, func() { C.clReleaseCommandQueue(d.queue) })
	return d
}

func (d *Device) finish() { check("clFinish", C.clFinish(d.queue)) }

func check(call string, status C.cl_int) {
	if status != C.CL_SUCCESS {
		panic(fmt.Sprintf("%s failed with %d", call, status))
	}
}

func (d *Device) own(call string, status C.cl_int, release func()) {
	check(call, status)
	d.later(release)
}

func withText[T any](s string, use func(*C.char) T) T {
	text := C.CString(s)
	defer C.free(unsafe.Pointer(text))
	return use(text)
}

// Program is a built program.
type Program struct {
	device *Device
	handle C.cl_program
}

// Build compiles source, with whatever help the driver's own cache gives.
func (d *Device) Build(source string) *Program {
	var status C.cl_int
	handle := withText(source, func(text *C.char) C.cl_program { return C.clCreateProgramWithSource(d.context, 1, &text, nil, &status) })
	d.own("clCreateProgramWithSource", status, func() { C.clReleaseProgram(handle) })
	check("clBuildProgram", C.clBuildProgram(handle, 0, nil, nil, nil, nil))
	return &Program{d, handle}
}

// Kernel is a kernel whose arguments are set.
type Kernel struct {
	device   *Device
	handle   C.cl_kernel
	memories []*Memory
}

// Kernel makes a kernel and sets its arguments, each a *Memory or an int, once and for all.
func (p *Program) Kernel(name string, args ...any) *Kernel {
	var status C.cl_int
	handle := withText(name, func(text *C.char) C.cl_kernel { return C.clCreateKernel(p.handle, text, &status) })
	p.device.own("clCreateKernel", status, func() { C.clReleaseKernel(handle) })
	k := &Kernel{device: p.device, handle: handle}
	for i, arg := range args {
		if m, ok := arg.(*Memory); ok {
			k.memories = append(k.memories, m)
			status = C.clSetKernelArg(handle, C.cl_uint(i), C.sizeof_cl_mem, unsafe.Pointer(new(m.handle)))
		} else {
			status = C.clSetKernelArg(handle, C.cl_uint(i), C.sizeof_cl_int, unsafe.Pointer(new(C.cl_int(arg.(int)))))
		}
		check("clSetKernelArg", status)
	}
	return k
}

// A nil group leaves its size to the driver.
func (k *Kernel) launch(items, group []int) {
	check("clEnqueueNDRangeKernel",
		C.clEnqueueNDRangeKernel(k.device.queue, k.handle, C.cl_uint(len(items)), nil, sizes(items), sizes(group), 0, nil, nil))
}

// Repeat launches the kernel so many times, and waits.
func (k *Kernel) Repeat(times int, items, group []int) {
	for range times {
		k.launch(items, group)
	}
	k.device.finish()
}

// RoundTrip writes the inputs to the kernel's first memories, launches it, and reads its last memory into out.
func (k *Kernel) RoundTrip(items, group []int, out []byte, inputs ...[]byte) {
	for i, input := range inputs {
		k.memories[i].Write(input)
	}
	k.launch(items, group)
	k.memories[len(k.memories)-1].Read(out)
}

// sizes rests on int and size_t having one width.
func sizes(dims []int) *C.size_t { return (*C.size_t)(unsafe.Pointer(unsafe.SliceData(dims))) }
