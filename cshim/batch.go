package cshim

/*
#include <stdlib.h>
#include "gocl_binding.h"
*/
import "C"

import (
	"runtime"
	"unsafe"
)

// The kinds of command.
const (
	Launch   = C.GOCL_LAUNCH
	Copy     = C.GOCL_COPY
	Fill     = C.GOCL_FILL
	ToDevice = C.GOCL_TO_DEVICE
	ToHost   = C.GOCL_TO_HOST
	Marker   = C.GOCL_MARKER
	Barrier  = C.GOCL_BARRIER
)

// The ways in which a kernel may use a slice.
const (
	InOut = C.GOCL_INOUT
	In    = C.GOCL_IN
	Out   = C.GOCL_OUT
)

// The layouts of a Picture.
const (
	RGBA     = C.GOCL_PIXELS_RGBA
	NRGBA    = C.GOCL_PIXELS_NRGBA
	RGBA64   = C.GOCL_PIXELS_RGBA64
	NRGBA64  = C.GOCL_PIXELS_NRGBA64
	Gray     = C.GOCL_PIXELS_GRAY
	Gray16   = C.GOCL_PIXELS_GRAY16
	CMYK     = C.GOCL_PIXELS_CMYK
	Paletted = C.GOCL_PIXELS_PALETTED
	YCbCr    = C.GOCL_PIXELS_YCBCR
	Alpha    = C.GOCL_PIXELS_ALPHA
	Alpha16  = C.GOCL_PIXELS_ALPHA16
)

// Grid has the layout of a gocl_grid.
type Grid struct {
	Dims, SPMD          uint32
	Size, Group, Offset [3]int64
}

// Box has the layout of a gocl_box.
type Box struct {
	Origin, Size [3]int64
	Row, Plane   int64
}

// Picture is a gocl_picture.
type Picture struct {
	Layout, Width, Height, Left, Top int
	ChromaX, ChromaY                 int
	Pixels, Cb, Cr                   []byte
	Stride, ChromaStride             int
	Palette                          *[2][256][4]byte // premultiplied, and straight
	IsCopy                           bool
}

// Batch writes gocl_commands in C memory, and pins the Go memory that they point to. It is meant to be
// used again, and then allocates nothing.
type Batch struct {
	Room []byte // for a small result, which then needs no pin

	arena    arena
	commands []C.gocl_command
	args     []C.gocl_arg // that the last command has yet to be given
	pins     *runtime.Pinner
	pinned   bool
	shape    uint64
}

// NewBatch makes an empty batch.
func NewBatch() *Batch {
	const size, room = 8 << 10, 4 << 10
	block := cBytes(size + room)
	bytes := unsafe.Slice((*byte)(block), size+room)
	b := &Batch{Room: bytes[size:], arena: arena{block: bytes[:size]}, pins: new(runtime.Pinner)}
	runtime.AddCleanup(b, func(block unsafe.Pointer) { C.free(block) }, block)
	return b
}

// Reset empties the batch and unpins its memory.
func (b *Batch) Reset() {
	b.arena.reset()
	b.commands, b.args, b.shape = nil, nil, 0
	if b.pinned {
		b.pins.Unpin()
		b.pinned = false
	}
}

// TakePins makes the pins the caller's to undo. It gives nil if there are none.
func (b *Batch) TakePins() *runtime.Pinner {
	if !b.pinned {
		return nil
	}
	pins := b.pins
	b.pins, b.pinned = new(runtime.Pinner), false
	return pins
}

func (b *Batch) pin(p unsafe.Pointer) unsafe.Pointer {
	if p != nil {
		b.pins.Pin(p)
		b.pinned = true
	}
	return p
}

// Shape is a hash of the batch's lengths, sizes and grids.
func (b *Batch) Shape() uint64 { return b.shape }

func (b *Batch) noteLength(n int64) {
	b.shape = (b.shape ^ b.shape>>32 + uint64(n)) * 0x9e3779b97f4a7c15
}

// Reserve makes room for n commands.
func (b *Batch) Reserve(n int) { b.commands = allocate[C.gocl_command](&b.arena, n)[:0] }

// Begin adds a command with room for so many arguments, which the calls below then add.
func (b *Batch) Begin(kind int, k Kernel, args int) {
	b.commands = b.commands[:len(b.commands)+1]
	b.args = allocate[C.gocl_arg](&b.arena, args)
	c := b.last()
	c.kind, c.kernel, c.args = C.uint32_t(kind), k.c, unsafe.SliceData(b.args)
}

func (b *Batch) last() *C.gocl_command { return &b.commands[len(b.commands)-1] }

// SetGrid sets the last command's grid.
func (b *Batch) SetGrid(g *Grid) {
	*(*Grid)(unsafe.Pointer(&b.last().grid)) = *g
	for d := range min(g.Dims, 3) {
		b.noteLength(g.Size[d] + g.Offset[d])
	}
}

// SetBox sets the box of the next argument, which must be the first or the second.
func (b *Batch) SetBox(box Box) { *(*Box)(unsafe.Pointer(&b.last().boxes[b.last().arg_count])) = box }

func (b *Batch) next(kind C.uint32_t, t Type) *C.gocl_arg {
	arg := &b.args[0]
	b.args = b.args[1:]
	b.last().arg_count++
	arg.kind, arg._type = kind, t.c
	return arg
}

// AddValue adds a copy of the value at p.
func (b *Batch) AddValue(t Type, p unsafe.Pointer) {
	arg := b.next(C.GOCL_ARG_VALUE, t)
	size, to := int(t.c.size), unsafe.Pointer(&arg.value)
	if size > len(arg.value) {
		to = b.arena.bytes(size)
		arg.data = to
	}
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(p), size))
}

// AddSlice adds count elements at p.
func (b *Batch) AddSlice(t Type, access int, p unsafe.Pointer, count int) {
	arg := b.next(C.GOCL_ARG_SLICE, t)
	arg.access, arg.count = C.uint32_t(access), C.int64_t(count)
	b.noteLength(int64(count))
	if count > 0 {
		arg.data = b.pin(p)
	}
}

// AddLocal adds local memory.
func (b *Batch) AddLocal(t Type, count int) { b.next(C.GOCL_ARG_LOCAL, t).count = C.int64_t(count) }

// AddMemory adds a buffer, an image or a pipe.
func (b *Batch) AddMemory(m Memory) { b.next(C.GOCL_ARG_MEMORY, Type{}).data = unsafe.Pointer(m.c) }

// AddNull adds a null pointer.
func (b *Batch) AddNull() { b.next(C.GOCL_ARG_NULL, Type{}) }

// AddSampler adds a sampler. Address modes count from 0, in OpenCL's order.
func (b *Batch) AddSampler(normalized bool, address uint8, linear bool) {
	mask := C.int64_t(flag(normalized)) | C.int64_t(min(address, 7))<<1 | C.GOCL_SAMPLE_NEAREST<<flag(linear)
	b.next(C.GOCL_ARG_SAMPLER, Type{}).count = mask
}

// AddForeign adds a value that no kernel can take, so that the engine's error names its parameter.
func (b *Batch) AddForeign(name, why string) {
	t := &allocate[C.gocl_type](&b.arena, 1)[0]
	t.name = b.arena.text(name)
	b.next(C.GOCL_ARG_FOREIGN, Type{t}).data = unsafe.Pointer(b.arena.text(why))
}

// AddPicture adds pixels on the host.
func (b *Batch) AddPicture(p *Picture) {
	plane := func(s []byte) unsafe.Pointer {
		if len(s) == 0 {
			return nil
		}
		return b.pin(unsafe.Pointer(&s[0]))
	}
	b.noteLength(int64(p.Width)<<32 + int64(p.Height))
	c := &allocate[C.gocl_picture](&b.arena, 1)[0]
	*c = C.gocl_picture{
		layout: C.uint32_t(p.Layout), width: C.uint32_t(p.Width), height: C.uint32_t(p.Height),
		left: C.int32_t(p.Left), top: C.int32_t(p.Top), chroma_x: C.uint32_t(p.ChromaX), chroma_y: C.uint32_t(p.ChromaY),
		pixels: plane(p.Pixels), stride: C.uint64_t(p.Stride),
		is_copy: flag(p.IsCopy), cb: plane(p.Cb), cr: plane(p.Cr), chroma_stride: C.uint64_t(p.ChromaStride), palette: b.pin(unsafe.Pointer(p.Palette)),
	}
	if p.Palette != nil {
		c.cb = unsafe.Pointer(&p.Palette[1])
	}
	b.next(C.GOCL_ARG_PICTURE, Type{}).data = unsafe.Pointer(c)
}
