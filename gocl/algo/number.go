package algo

import (
	"math"
	"reflect"

	"github.com/gocl/gocl/gocl"
)

// Number is an element type that the algorithms take. float64 needs a device with double precision.
// [gocl.Half] is one too, on every device: it is stored in 16 bits and computed with as a float32.
type Number interface{ Integer | Float }

// Integer is an integer element type.
type Integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

// Float is a floating-point element type.
type Float interface{ ~float32 | ~float64 }

// number describes a Number where there is no type parameter to carry it.
type number struct {
	name, bits       string // in OpenCL C: the type, and the unsigned type of its size
	size             int
	signed, floating bool
	nilBuffer        buffer
}

// buffer is any *gocl.Buffer.
type buffer interface {
	Len() int
	Device() *gocl.Device
	Close() error
}

// numbers has room for every kind.
var numbers = [reflect.UnsafePointer + 1]*number{
	reflect.Int8: describe[int8](), reflect.Uint8: describe[uint8](),
	reflect.Int16: describe[int16](), reflect.Uint16: describe[uint16](),
	reflect.Int32: describe[int32](), reflect.Uint32: describe[uint32](),
	reflect.Int64: describe[int64](), reflect.Uint64: describe[uint64](),
	reflect.Int: describe[int](), reflect.Uint: describe[uint](),
	reflect.Float32: describe[float32](), reflect.Float64: describe[float64](),
}

var half = &number{name: "half", bits: "ushort", size: 2, signed: true, floating: true, nilBuffer: (*gocl.Buffer[gocl.Half])(nil)}

func numberOf[T Number]() *number { return numberFor(reflect.TypeFor[T]()) }

// numberFor gives nil for a type that is no Number.
func numberFor(t reflect.Type) *number {
	if t == reflect.TypeFor[gocl.Half]() {
		return half
	}
	return numbers[t.Kind()]
}

// computed gives the type that kernels compute with.
func (n *number) computed() *number {
	if n == half {
		return numberOf[float32]()
	}
	return n
}

// unsigned gives the unsigned integer type of the same size.
func (n *number) unsigned() *number {
	return numbers[[...]reflect.Kind{1: reflect.Uint8, 2: reflect.Uint16, 4: reflect.Uint32, 8: reflect.Uint64}[n.size]]
}

// load gives OpenCL C that reads an element through a void pointer.
func (n *number) load(array, index string) string {
	if n == half {
		return "vload_half(0, (global const half*)&((global const ushort*)" + array + ")[" + index + "])"
	}
	return "((global const " + n.name + "*)" + array + ")[" + index + "]"
}

func floatOf(v any) float64 { return reflect.ValueOf(v).Float() }

// placeType gives a type that holds 0 to n. The narrow one halves the work wherever it will do.
func placeType(n int) *number {
	if uint64(n) <= math.MaxUint32 {
		return numberOf[uint32]()
	}
	return numberOf[uint64]()
}

func describe[T Number]() *number {
	one, size := T(1), int(reflect.TypeFor[T]().Size())
	integer := map[int]string{1: "char", 2: "short", 4: "int", 8: "long"}[size]
	n := &number{bits: "u" + integer, size: size, signed: -one < 0, floating: one/2 > 0, nilBuffer: (*gocl.Buffer[T])(nil)}
	switch {
	case n.floating:
		n.name = map[int]string{4: "float", 8: "double"}[size]
	case n.signed:
		n.name = integer
	default:
		n.name = n.bits
	}
	return n
}
