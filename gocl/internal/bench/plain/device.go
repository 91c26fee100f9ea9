// Package plain is the benchmark's baseline: OpenCL as a thin Go binding offers it. The context, programs
// and buffers are made once; transfers block; the driver chooses the work-group size.
//
// Errors are sticky: a Device remembers the first failed call and Err reports it. Nothing here is safe
// for concurrent use.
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
	id       C.cl_device_id
	context  C.cl_context
	queue    C.cl_command_queue
	releases []func()
	err      error
}

// Open opens a device by its platform's name, since loaders order platforms differently.
func Open(platformName string, index int) (*Device, error) {
	d := new(Device)
	var platforms [maxListed]C.cl_platform_id
	var count C.cl_uint
	d.check("clGetPlatformIDs", C.clGetPlatformIDs(maxListed, &platforms[0], &count))
	at := slices.IndexFunc(platforms[:min(count, maxListed)], func(p C.cl_platform_id) bool {
		var name [1024]C.char
		status := C.clGetPlatformInfo(p, C.CL_PLATFORM_NAME, C.size_t(len(name)), unsafe.Pointer(&name), nil)
		return status == C.CL_SUCCESS && C.GoString(&name[0]) == platformName
	})
	if at < 0 {
		return nil, fmt.Errorf("plain: no platform is named %q", platformName)
	}
	var ids [maxListed]C.cl_device_id
	d.check("clGetDeviceIDs", C.clGetDeviceIDs(platforms[at], C.CL_DEVICE_TYPE_ALL, maxListed, &ids[0], &count))
	if d.err != nil || index >= int(min(count, maxListed)) {
		return nil, fmt.Errorf("plain: %s has no device %d", platformName, index)
	}
	d.id = ids[index]

	var status C.cl_int
	d.context = C.clCreateContext(nil, 1, &ids[index], nil, nil, &status)
	d.own("clCreateContext", status, func() { C.clReleaseContext(d.context) })
	d.queue = C.clCreateCommandQueue(d.context, d.id, 0, &status)
	d.own("clCreateCommandQueue", status, func() { C.clReleaseCommandQueue(d.queue) })
	return d, d.err
}

// Err reports the first call that failed.
func (d *Device) Err() error { return d.err }

// Finish waits for everything enqueued.
func (d *Device) Finish() { d.check("clFinish", C.clFinish(d.queue)) }

// Scope returns a function that releases what the device made in between.
func (d *Device) Scope() (release func()) {
	kept := len(d.releases)
	return func() { d.releaseFrom(kept) }
}

// Close releases everything.
func (d *Device) Close() { d.releaseFrom(0) }

func (d *Device) releaseFrom(first int) {
	for _, release := range slices.Backward(d.releases[first:]) {
		release()
	}
	d.releases, d.err = d.releases[:first], nil
}

func (d *Device) check(call string, status C.cl_int) {
	if status != C.CL_SUCCESS && d.err == nil {
		d.err = fmt.Errorf("plain: %s failed with %d", call, status)
	}
}

func (d *Device) own(call string, status C.cl_int, release func()) {
	d.check(call, status)
	if status == C.CL_SUCCESS {
		d.releases = append(d.releases, release)
	}
}
