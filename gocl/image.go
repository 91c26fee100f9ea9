package gocl

import (
	"context"
	"errors"
	"fmt"
	"image"
	"reflect"

	"github.com/gocl/gocl/cshim"
)

// ImageShape is which of OpenCL's image types an [Image] is.
type ImageShape uint32

// The shapes.
const (
	Image2D ImageShape = iota
	Image1D
	Image3D
	Image1DArray
	Image2DArray
)

// ImageSpec describes an [Image]. An array's layers are its last dimension: Height for Image1DArray and
// Depth for Image2DArray. Dimensions that the shape lacks may be left zero.
type ImageSpec struct {
	Shape                ImageShape
	Format               Format
	Width, Height, Depth int
}

// Image is an image on a device.
type Image struct {
	memory memory
	spec   ImageSpec
	origin image.Point
}

// NewImage makes a 2D image of RGBA that holds img, premultiplied as image/draw would. Its channels are
// Unorm16 if img has 16-bit colours, and otherwise Unorm8.
func NewImage(d *Device, img image.Image) (*Image, error) {
	if v := reflect.ValueOf(img); !v.IsValid() || (v.Kind() == reflect.Pointer && v.IsNil()) {
		return nil, invalid("the image is nil")
	}
	m, err := NewBlankImage(d, specFor(img))
	if err != nil {
		return nil, err
	}
	if err := m.Write(context.Background(), img); err != nil {
		m.memory.handle.close()
		return nil, err
	}
	m.origin = img.Bounds().Min
	return m, nil
}

func specFor(img image.Image) ImageSpec {
	spec := ImageSpec{Width: img.Bounds().Dx(), Height: img.Bounds().Dy()}
	if hasDeepColours(img) {
		spec.Format.Type = Unorm16
	}
	return spec
}

// NewBlankImage makes an image of zeros.
func NewBlankImage(d *Device, spec ImageSpec) (*Image, error) {
	asked := cshim.ImageSpec{
		Shape: uint32(spec.Shape), Format: cshim.Format{Order: uint32(spec.Format.Order), Type: uint32(spec.Format.Type)},
		Width: spec.Width, Height: spec.Height, Depth: spec.Depth,
	}
	pixels := float64(spec.Width) * float64(max(spec.Height, 1)) * float64(max(spec.Depth, 1))
	m, err := allocate(d, pixels, func(raw cshim.Device) (cshim.Memory, error) { return raw.NewImage(asked) })
	if errors.Is(err, ErrUnsupported) {
		err = fmt.Errorf("%w (%v)", err, spec.Format)
	}
	if err != nil {
		return nil, err
	}
	return imageOver(m), nil
}

func imageOver(m memory) *Image {
	s := m.handle.raw.ImageSpec()
	return &Image{memory: m, spec: ImageSpec{ImageShape(s.Shape), formatOf(s.Format), s.Width, s.Height, s.Depth}}
}

func (m *Image) memoryHandle() (*handle[cshim.Memory], string) {
	return orClosed(m).memory.handle, "image"
}

// Spec describes the image, with its defaults filled in.
func (m *Image) Spec() ImageSpec { return orClosed(m).spec }

// Read copies the image to dst: a slice of its channels' type, or a Go image of its size. That is an RGBA,
// NRGBA, Gray or Alpha, of 8 or 16 bits; grey takes the first channel. The device's colours count as
// premultiplied. For a part of the image, [Copy] a [Box].
func (m *Image) Read(ctx context.Context, dst any) error {
	return orClosed(m).memory.do(ctx, "image", cshim.Copy, dst, m)
}

// Write copies src to the image: a slice of its channels' type, or any Go image of its size, which is
// premultiplied. Here and in [Image.Read], bytes stand for any channels but Unorm16 and Unsigned16.
func (m *Image) Write(ctx context.Context, src any) error {
	return orClosed(m).memory.do(ctx, "image", cshim.Copy, m, src)
}

// RGBA reads a 2D image of RGBA as a new 8-bit Go image, with the bounds of the one that it was made from.
func (m *Image) RGBA(ctx context.Context) (*image.RGBA, error) {
	m = orClosed(m)
	size := image.Pt(m.spec.Width, m.spec.Height)
	img := &image.RGBA{Pix: uncleared(4 * size.X * size.Y), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}.Add(m.origin)}
	if err := m.Read(ctx, img); err != nil {
		return nil, err
	}
	return img, nil
}

// Handle gives the cl_mem, as [Buffer.Handle] does.
func (m *Image) Handle() uintptr { return orClosed(m).memory.raw() }

// Close lets go of the image. Commands that are using it go on.
func (m *Image) Close() error {
	orClosed(m).memory.handle.close()
	return nil
}
