// Package plain is the benchmark's baseline: OpenCL as a thin Go binding offers it. The context, programs
// and buffers are made once; transfers block; the driver chooses the work-group size.
//
// A failed call panics. Nothing here is safe for concurrent use.
package plain

/*
#cgo CFLAGS: -DCL_TARGET_OPENCL_VERSION=120
#cgo linux windows LDFLAGS: -lOpenCL
#cgo darwin LDFLAGS: -framework OpenCL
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
