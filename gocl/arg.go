package gocl

import (
	"unsafe"

	"github.com/gocl/gocl/cshim"
)

// Arg is an argument that says more than a plain Go value can. The zero Arg is [Null].
type Arg struct {
	element *goType
	data    unsafe.Pointer
	count   int
	access  int
	local   bool
}

// Null is a null pointer, for a global or constant parameter. A plain nil is an error.
var Null Arg

// In passes a slice that is never changed, whatever the kernel does.
func In[T any](s []T) Arg { return sliceArg(s, cshim.In) }

// Out passes a slice that the kernel only writes, so it is not uploaded. An element that the kernel
// skips ends up as its old value or as zero.
func Out[T any](s []T) Arg { return sliceArg(s, cshim.Out) }

// Local asks for n elements of local memory in each work-group.
func Local[T any](n int) Arg { return Arg{element: goTypeFor[T](), count: n, local: true} }

func sliceArg[T any](s []T, access int) Arg {
	return Arg{element: goTypeFor[T](), data: unsafe.Pointer(unsafe.SliceData(s)), count: len(s), access: access}
}

// AddressMode is what a [Sampler] reads outside the image.
type AddressMode uint8

// The address modes.
const (
	ClampToEdge    AddressMode = iota // the nearest pixel
	Clamp                             // the border colour
	Repeat                            // needs normalised coordinates
	MirroredRepeat                    // needs normalised coordinates
	NoAddressing                      // undefined: the kernel promises to stay inside
)

// Sampler is an argument for a sampler_t. The zero Sampler reads the nearest pixel at coordinates
// counted in pixels, and clamps to the edge.
type Sampler struct {
	Normalized bool // coordinates run from 0 to 1
	Address    AddressMode
	Linear     bool // blend the nearest pixels
}

// openCLMode gives the mode's place in OpenCL's order, which starts with none.
func (m AddressMode) openCLMode() uint8 {
	if m > NoAddressing {
		return uint8(m)
	}
	return uint8((m + 1) % (NoAddressing + 1))
}
