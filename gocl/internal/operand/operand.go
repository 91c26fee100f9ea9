// Package operand turns the words of a command line into a kernel's arguments, and its results into text
// and files.
package operand

import (
	"image"
	"image/draw"
	"reflect"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/npy"
)

// Operand is the argument for one parameter: an array, a picture, or some other value.
type Operand struct {
	Param   gocl.Param
	array   *npy.Array
	picture image.Image
	value   any
	blank   bool // made here and zeroed, for the kernel to fill
}

// Arg is what Kernel.Run takes.
func (o *Operand) Arg() any {
	switch {
	case o.array != nil:
		return o.array.Data.Interface()
	case o.picture != nil:
		return o.picture
	}
	return o.value
}

// Scratch is like Arg, but a run on it leaves the operand as it was.
func (o *Operand) Scratch() any {
	switch {
	case !o.Writable():
		return o.Arg()
	case o.array != nil:
		return reflect.AppendSlice(o.array.Type.Make(0), o.array.Data).Interface()
	}
	return copyAsRGBA(o.picture)
}

// Writable tells whether the kernel may leave a result in the operand.
func (o *Operand) Writable() bool {
	return (o.array != nil || o.picture != nil) && writable(o.Param)
}

func writable(p gocl.Param) bool {
	return !p.ReadOnly && (p.Kind == gocl.GlobalParam || p.Kind == gocl.ImageParam)
}

func copyAsRGBA(picture image.Image) *image.RGBA {
	rgba := image.NewRGBA(picture.Bounds())
	draw.Draw(rgba, rgba.Rect, picture, rgba.Rect.Min, draw.Src)
	return rgba
}
