package npy

import (
	"fmt"
	"reflect"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/scalar"
)

// Array is an n-dimensional array, as the plain numbers that a kernel sees.
type Array struct {
	Type    *scalar.Type
	Shape   []int
	Data    reflect.Value // a slice of Type.Go, with the last index changing fastest
	Meaning Meaning
}

// Meaning tells which values an array's numbers stand for.
type Meaning int

// The meanings.
const (
	Numbers Meaning = iota
	Complex         // the last dimension is 2: a real part and an imaginary one
	Bool            // anything but zero is true
)

// HasComplex tells whether NumPy has a complex type whose parts are of type t.
func HasComplex(t *scalar.Type) bool {
	return t.Go.Kind() == reflect.Float32 || t.Go.Kind() == reflect.Float64
}

// At gives a number as a value whose kind tells what it holds, which that of a Half does not.
func (a Array) At(i int) reflect.Value {
	if a.Type == scalar.Half {
		return reflect.ValueOf(gocl.Half(a.Data.Index(i).Uint()).Float32())
	}
	return a.Data.Index(i)
}

// IsTrue tells whether a number is other than zero.
func (a Array) IsTrue(i int) bool { return !a.At(i).IsZero() }

// Values counts the values, of which a complex one takes two numbers.
func (a Array) Values() int { return a.Data.Len() / a.parts() }

// ValueShape is the shape as NumPy has it.
func (a Array) ValueShape() []int { return a.Shape[:len(a.Shape)+1-a.parts()] }

func (a Array) parts() int {
	if a.Meaning == Complex {
		return 2
	}
	return 1
}

// TypeName names the values' type as OpenCL C does, or else as NumPy does.
func (a Array) TypeName() string {
	switch a.Meaning {
	case Bool:
		return "bool"
	case Complex:
		return fmt.Sprint("complex", 2*a.Type.Go.Bits())
	}
	return a.Type.OpenCL
}
