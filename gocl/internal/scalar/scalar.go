// Package scalar names the numeric types as OpenCL C, Go and NumPy do.
package scalar

import (
	"reflect"

	"github.com/gocl/gocl/gocl"
)

// Type is one numeric type under its three names.
type Type struct {
	OpenCL string
	Go     reflect.Type
	NumPy  string // kind and size in bytes, as in a .npy header
	Local  func(n int) gocl.Arg
}

func of[T any](openCL, numPy string) *Type {
	return &Type{openCL, reflect.TypeFor[T](), numPy, gocl.Local[T]}
}

// Half is the one type whose Go kind does not tell what it holds.
var Half = of[gocl.Half]("half", "f2")

// Types lists them all.
var Types = []*Type{
	of[int8]("char", "i1"),
	of[uint8]("uchar", "u1"),
	of[int16]("short", "i2"),
	of[uint16]("ushort", "u2"),
	of[int32]("int", "i4"),
	of[uint32]("uint", "u4"),
	of[int64]("long", "i8"),
	of[uint64]("ulong", "u8"),
	Half,
	of[float32]("float", "f4"),
	of[float64]("double", "f8"),
}

// Named finds a type by its OpenCL or NumPy name.
func Named(name string) (*Type, bool) {
	for _, t := range Types {
		if name == t.OpenCL || name == t.NumPy {
			return t, true
		}
	}
	return nil, false
}

// Make returns a zeroed slice of n elements.
func (t *Type) Make(n int) reflect.Value {
	return reflect.MakeSlice(reflect.SliceOf(t.Go), n, n)
}

// StoredLanes is how many scalars a kernel's number or vector takes in memory: 4 for a 3-vector.
func (t *Type) StoredLanes(of *gocl.Type) int {
	return of.Size / int(t.Go.Size())
}
