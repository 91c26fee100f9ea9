package cshim

/*
#include "gocl_binding.h"

// Addresses of pinned memory cross as numbers: cgo would refuse a pointer to an array that lies inside
// a struct with pointers.
static gocl_error* create_from(gocl_device* device, uint32_t kind, const gocl_type* type, int64_t count,
                               uintptr_t contents, gocl_memory** memory) {
  return gocl_memory_create(device, kind, type, count, (const void*)contents, memory);
}

static gocl_error* pin_at(gocl_device* device, uintptr_t data, uint64_t size, gocl_view** view) {
  return gocl_pin(device, (void*)data, size, view);
}
*/
import "C"

import (
	"runtime"
	"unsafe"
)

// Memory is a gocl_memory.
type Memory struct{ c *C.gocl_memory }

// The kinds of Memory that hold elements.
const (
	Buffer  = C.GOCL_BUFFER
	SVM     = C.GOCL_SVM
	Pipe    = C.GOCL_PIPE
	Scratch = C.GOCL_SCRATCH
)

// NewMemory is gocl_memory_create.
func (d Device) NewMemory(kind int, t Type, count int, contents unsafe.Pointer) (m Memory, err error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	if contents != nil {
		pins.Pin(contents)
	}
	err = take(C.create_from(d.c, C.uint32_t(kind), t.c, C.int64_t(count), C.uintptr_t(uintptr(contents)), &m.c))
	return m, err
}

// Format is a gocl_format.
type Format struct{ Order, Type uint32 }

// ImageSpec is a gocl_image_spec.
type ImageSpec struct {
	Shape                uint32
	Format               Format
	Width, Height, Depth int
}

// NewImage is gocl_image_create.
func (d Device) NewImage(s ImageSpec) (m Memory, err error) {
	c := &C.gocl_image_spec{
		shape: C.uint32_t(s.Shape), format: C.gocl_format{order: C.uint32_t(s.Format.Order), _type: C.uint32_t(s.Format.Type)},
		width: C.int64_t(s.Width), height: C.int64_t(s.Height), depth: C.int64_t(s.Depth),
	}
	err = take(C.gocl_image_create(d.c, c, &m.c))
	return m, err
}

// ImageSpec is gocl_image_describe.
func (m Memory) ImageSpec() ImageSpec {
	c := C.gocl_image_describe(m.c)
	return ImageSpec{uint32(c.shape), Format{uint32(c.format.order), uint32(c.format._type)}, int(c.width), int(c.height), int(c.depth)}
}

// BufferFromRaw is gocl_buffer_from_raw.
func (d Device) BufferFromRaw(mem uintptr, t Type, count int) (m Memory, err error) {
	err = take(C.gocl_buffer_from_raw(d.c, C.uintptr_t(mem), t.c, C.int64_t(count), &m.c))
	return m, err
}

// ImageFromRaw is gocl_image_from_raw.
func (d Device) ImageFromRaw(mem uintptr) (m Memory, err error) {
	err = take(C.gocl_image_from_raw(d.c, C.uintptr_t(mem), &m.c))
	return m, err
}

// ImageFormats is gocl_image_formats.
func (d Device) ImageFormats() ([]Format, error) {
	var formats [512]Format
	var count C.uint32_t
	err := take(C.gocl_image_formats(d.c, (*C.gocl_format)(unsafe.Pointer(&formats)), C.uint32_t(len(formats)), &count))
	return formats[:min(int(count), len(formats))], err
}

// Slice is gocl_memory_slice.
func (m Memory) Slice(low, high int) (part Memory, err error) {
	err = take(C.gocl_memory_slice(m.c, C.int64_t(low), C.int64_t(high), &part.c))
	return part, err
}

// As is gocl_memory_as.
func (m Memory) As(t Type) (other Memory, err error) {
	err = take(C.gocl_memory_as(m.c, t.c, &other.c))
	return other, err
}

// Span is gocl_memory_span.
func (m Memory) Span() (storage uint64, offset int) {
	span := C.gocl_memory_span(m.c)
	return uint64(span.storage), int(span.offset)
}

// Address is gocl_memory_address.
func (m Memory) Address() uint64 { return uint64(C.gocl_memory_address(m.c)) }

// Raw is gocl_memory_raw.
func (m Memory) Raw() uintptr { return uintptr(C.gocl_memory_raw(m.c)) }

// Release is gocl_memory_release.
func (m Memory) Release() { C.gocl_memory_release(m.c) }

// View is a gocl_view.
type View struct {
	c    *C.gocl_view
	pins *runtime.Pinner
}

// Mapping is a buffer as the host sees it.
type Mapping struct {
	Data unsafe.Pointer
	View View
}

// Map is gocl_begin_memory_map. A cancelled job writes no output, so it may be collected at once.
func (m Memory) Map(cancellable bool) Pending[Mapping] {
	return begin(new(arena), cancellable, func(out *Mapping, pending *C.gocl_pending) *C.gocl_error {
		return C.gocl_begin_memory_map(m.c, &out.Data, &out.View.c, pending)
	})
}

// Pin is gocl_pin.
func (d Device) Pin(data unsafe.Pointer, size int) (View, error) {
	pins := new(runtime.Pinner)
	if data != nil {
		pins.Pin(data)
	}
	var view *C.gocl_view
	err := take(C.pin_at(d.c, C.uintptr_t(uintptr(data)), C.uint64_t(size), &view))
	if err != nil {
		pins.Unpin()
	}
	return View{view, pins}, err
}

// Close is gocl_view_close.
func (v View) Close() error {
	if v.pins != nil {
		defer v.pins.Unpin()
	}
	return take(C.gocl_view_close(v.c))
}

// Release closes the view, whatever comes of that.
func (v View) Release() { _ = v.Close() }

// IsLost is gocl_memory_is_lost.
func (m Memory) IsLost() bool { return C.gocl_memory_is_lost(m.c) != 0 }
