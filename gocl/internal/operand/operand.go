// Package operand turns the words of a command line into a kernel's arguments, and its results into text
// and files.
package operand

import (
	"reflect"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/npy"
	"github.com/gocl/gocl/gocl/internal/picture"
)

// Operand is the argument for one parameter: an array, a picture, or some other value.
type Operand struct {
	Param   gocl.Param
	array   *npy.Array
	picture *picture.Picture
	value   any
	meaning *npy.Meaning // of the result, if the user named one
	blank   bool         // made here and zeroed, for the kernel to fill
}

// Arg is what Kernel.Run takes.
func (o *Operand) Arg() any {
	switch {
	case o.array != nil:
		return o.array.Data.Interface()
	case o.picture != nil:
		return o.picture.Samples()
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
	return o.picture.Clone().Samples()
}

// Writable tells whether the kernel may leave a result in the operand.
func (o *Operand) Writable() bool {
	return (o.array != nil || o.picture != nil) && writable(o.Param)
}

func writable(p gocl.Param) bool {
	return !p.ReadOnly && (p.Kind == gocl.GlobalParam || p.Kind == gocl.ImageParam)
}
