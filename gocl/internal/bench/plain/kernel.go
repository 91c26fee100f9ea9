package plain

/*
#include <stdlib.h>
#include "opencl.h"
*/
import "C"

import "unsafe"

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
