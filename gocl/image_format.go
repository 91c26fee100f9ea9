package gocl

import (
	"cmp"

	"github.com/gocl/gocl/cshim"
)

// ChannelOrder is the channels of a pixel.
type ChannelOrder uint32

// The channel orders, with OpenCL's values.
const (
	R         ChannelOrder = 0x10B0
	A         ChannelOrder = 0x10B1
	RG        ChannelOrder = 0x10B2
	RA        ChannelOrder = 0x10B3
	RGB       ChannelOrder = 0x10B4 // with a packed type only
	RGBA      ChannelOrder = 0x10B5
	BGRA      ChannelOrder = 0x10B6
	ARGB      ChannelOrder = 0x10B7
	Intensity ChannelOrder = 0x10B8
	Luminance ChannelOrder = 0x10B9
	SRGBA     ChannelOrder = 0x10C1
	SBGRA     ChannelOrder = 0x10C2
	ABGR      ChannelOrder = 0x10C3
)

// ChannelType is how a channel is stored. Kernels see the normalised and floating types as floats.
type ChannelType uint32

// The channel types, with OpenCL's values.
const (
	Snorm8 ChannelType = 0x10D0 + iota
	Snorm16
	Unorm8
	Unorm16
	Unorm565
	Unorm555
	Unorm101010
	Signed8
	Signed16
	Signed32
	Unsigned8
	Unsigned16
	Unsigned32
	HalfFloat
	SingleFloat
)

// Format is the layout of a pixel. A zero Order is RGBA and a zero Type is Unorm8, as in an *image.RGBA.
type Format struct {
	Order ChannelOrder
	Type  ChannelType
}

// String gives the order and the type, such as "RGBA Unorm8".
func (f Format) String() string {
	orders := []string{
		"R", "A", "RG", "RA", "RGB", "RGBA", "BGRA", "ARGB", "Intensity", "Luminance",
		SRGBA - R: "SRGBA", "SBGRA", "ABGR",
	}
	types := []string{
		"Snorm8", "Snorm16", "Unorm8", "Unorm16", "Unorm565", "Unorm555", "Unorm101010",
		"Signed8", "Signed16", "Signed32", "Unsigned8", "Unsigned16", "Unsigned32", "HalfFloat", "SingleFloat",
	}
	return nameIn(orders, int(cmp.Or(f.Order, RGBA)-R)) + " " + nameIn(types, int(cmp.Or(f.Type, Unorm8)-Snorm8))
}

func formatOf(f cshim.Format) Format { return Format{ChannelOrder(f.Order), ChannelType(f.Type)} }

// ImageFormats lists the formats that the device has for 2D images.
func (d *Device) ImageFormats() ([]Format, error) {
	formats, err := ask(orClosed(d).handle, "device", cshim.Device.ImageFormats)
	return mapSlice(formats, formatOf), err
}
