package plain

// #include "opencl.h"
import "C"

import "unsafe"

// Memory is a buffer or a 2D RGBA8 image.
type Memory struct {
	device *Device
	handle C.cl_mem
	size   int   // bytes of a buffer
	region []int // pixels of an image
}

var origin = []int{0, 0, 0}

// Bytes views a slice's memory.
func Bytes[T any](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}

// NewBuffer makes a buffer of size bytes.
func (d *Device) NewBuffer(size int) *Memory { return d.newBuffer(size, C.CL_MEM_READ_WRITE) }

func (d *Device) newBuffer(size int, flags C.cl_mem_flags) *Memory {
	var status C.cl_int
	handle := C.clCreateBuffer(d.context, flags, C.size_t(size), nil, &status)
	d.own("clCreateBuffer", status, func() { C.clReleaseMemObject(handle) })
	return &Memory{device: d, handle: handle, size: size}
}

// NewImage makes an RGBA8 image.
func (d *Device) NewImage(width, height int) *Memory {
	format := C.cl_image_format{image_channel_order: C.CL_RGBA, image_channel_data_type: C.CL_UNORM_INT8}
	shape := C.cl_image_desc{
		image_type: C.CL_MEM_OBJECT_IMAGE2D, image_width: C.size_t(width), image_height: C.size_t(height),
	}
	var status C.cl_int
	handle := C.clCreateImage(d.context, C.CL_MEM_READ_WRITE, &format, &shape, nil, &status)
	d.own("clCreateImage", status, func() { C.clReleaseMemObject(handle) })
	return &Memory{device: d, handle: handle, region: []int{width, height, 1}}
}

// PinnedFloats returns page-locked host memory the usual way, by mapping a host-allocated buffer.
func (d *Device) PinnedFloats(n int) []float32 {
	m := d.newBuffer(4*n, C.CL_MEM_READ_WRITE|C.CL_MEM_ALLOC_HOST_PTR)
	var status C.cl_int
	mapped := C.clEnqueueMapBuffer(d.queue, m.handle, C.CL_TRUE, C.CL_MAP_READ|C.CL_MAP_WRITE,
		0, C.size_t(m.size), 0, nil, nil, &status)
	d.own("clEnqueueMapBuffer", status, func() {
		C.clEnqueueUnmapMemObject(d.queue, m.handle, mapped, 0, nil, nil)
		d.finish()
	})
	return unsafe.Slice((*float32)(mapped), n)
}

// Write uploads src to the start of the memory, and waits.
func (m *Memory) Write(src []byte) {
	if queue, host := m.device.queue, unsafe.Pointer(&src[0]); m.region != nil {
		check("clEnqueueWriteImage", C.clEnqueueWriteImage(queue, m.handle, C.CL_TRUE, sizes(origin), sizes(m.region), 0, 0, host, 0, nil, nil))
	} else {
		check("clEnqueueWriteBuffer", C.clEnqueueWriteBuffer(queue, m.handle, C.CL_TRUE, 0, C.size_t(len(src)), host, 0, nil, nil))
	}
}

// Read downloads the start of the memory to dst, and waits.
func (m *Memory) Read(dst []byte) {
	if queue, host := m.device.queue, unsafe.Pointer(&dst[0]); m.region != nil {
		check("clEnqueueReadImage", C.clEnqueueReadImage(queue, m.handle, C.CL_TRUE, sizes(origin), sizes(m.region), 0, 0, host, 0, nil, nil))
	} else {
		check("clEnqueueReadBuffer", C.clEnqueueReadBuffer(queue, m.handle, C.CL_TRUE, 0, C.size_t(len(dst)), host, 0, nil, nil))
	}
}

// Fill fills a buffer with a pattern, and waits.
func (m *Memory) Fill(pattern []byte) {
	check("clEnqueueFillBuffer", C.clEnqueueFillBuffer(m.device.queue, m.handle,
		unsafe.Pointer(&pattern[0]), C.size_t(len(pattern)), 0, C.size_t(m.size), 0, nil, nil))
	m.device.finish()
}

// CopyTo copies a whole buffer, and waits.
func (m *Memory) CopyTo(dst *Memory) {
	check("clEnqueueCopyBuffer", C.clEnqueueCopyBuffer(m.device.queue, m.handle, dst.handle, 0, 0, C.size_t(m.size), 0, nil, nil))
	m.device.finish()
}
