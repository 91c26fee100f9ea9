// Package plain is the benchmark's baseline: OpenCL as a thin Go binding offers it. The context, programs
// and buffers are made once; transfers block; the driver chooses the work-group size.
//
// A failed call panics. Nothing here is safe for concurrent use.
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

// Device is a context with one in-order queue. It owns everything made from it.
type Device struct {
	context  C.cl_context
	queue    C.cl_command_queue
	releases []func()
}

// Open opens a device by its platform's name, since loaders order platforms differently.
func Open(platformName string, index int) *Device {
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
	d := &Device{context: C.clCreateContext(nil, 1, &ids[index], nil, nil, &status)}
	d.own("clCreateContext", status, func() { C.clReleaseContext(d.context) })
	d.queue = C.clCreateCommandQueue(d.context, ids[index], 0, &status)
	d.own("clCreateCommandQueue", status, func() { C.clReleaseCommandQueue(d.queue) })
	return d
}

// Finish waits for everything enqueued.
func (d *Device) Finish() { check("clFinish", C.clFinish(d.queue)) }

// Scope returns a function that releases what the device made in between.
func (d *Device) Scope() (release func()) {
	kept := len(d.releases)
	return func() { d.releaseFrom(kept) }
}

// Close releases everything.
func (d *Device) Close() { d.releaseFrom(0) }

func (d *Device) releaseFrom(first int) {
	releases := d.releases[first:]
	d.releases = d.releases[:first]
	for _, release := range slices.Backward(releases) {
		release()
	}
}

func check(call string, status C.cl_int) {
	if status != C.CL_SUCCESS {
		panic(fmt.Sprintf("%s failed with %d", call, status))
	}
}

func (d *Device) own(call string, status C.cl_int, release func()) {
	check(call, status)
	d.releases = append(d.releases, release)
}

// Program is a built program.
type Program struct {
	device *Device
	handle C.cl_program
}

// Build compiles source, with whatever help the driver's own cache gives.
func (d *Device) Build(source string) *Program {
	text := C.CString(source)
	defer C.free(unsafe.Pointer(text))
	var status C.cl_int
	handle := C.clCreateProgramWithSource(d.context, 1, &text, nil, &status)
	d.own("clCreateProgramWithSource", status, func() { C.clReleaseProgram(handle) })
	check("clBuildProgram", C.clBuildProgram(handle, 0, nil, nil, nil, nil))
	return &Program{d, handle}
}

// Kernel is a kernel whose arguments are set.
type Kernel struct {
	device *Device
	handle C.cl_kernel
}

// Kernel makes a kernel and sets its arguments, each a *Memory or an int, once and for all.
func (p *Program) Kernel(name string, args ...any) *Kernel {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	var status C.cl_int
	handle := C.clCreateKernel(p.handle, text, &status)
	p.device.own("clCreateKernel", status, func() { C.clReleaseKernel(handle) })
	for i, arg := range args {
		status = C.CL_INVALID_ARG_VALUE
		switch arg := arg.(type) {
		case *Memory:
			memory := arg.handle
			status = C.clSetKernelArg(handle, C.cl_uint(i), C.sizeof_cl_mem, unsafe.Pointer(&memory))
		case int:
			value := C.cl_int(arg)
			status = C.clSetKernelArg(handle, C.cl_uint(i), C.sizeof_cl_int, unsafe.Pointer(&value))
		}
		check("clSetKernelArg", status)
	}
	return &Kernel{p.device, handle}
}

// Launch enqueues the kernel and does not wait. A nil group leaves its size to the driver.
func (k *Kernel) Launch(items, group []int) {
	status := C.clEnqueueNDRangeKernel(k.device.queue, k.handle, C.cl_uint(len(items)), nil,
		sizes(items), sizes(group), 0, nil, nil)
	check("clEnqueueNDRangeKernel", status)
}

// Repeat launches the kernel so many times, and waits.
func (k *Kernel) Repeat(times int, items, group []int) {
	for range times {
		k.Launch(items, group)
	}
	k.device.Finish()
}

// sizes rests on int and size_t having one width.
func sizes(dims []int) *C.size_t { return (*C.size_t)(unsafe.Pointer(unsafe.SliceData(dims))) }
