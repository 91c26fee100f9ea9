package algo

import (
	"math"
	"reflect"

	"github.com/gocl/gocl/gocl"
)

// Number is an element type that the algorithms take. float64 needs a device with double precision.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint | Float
}

// Float is a floating-point element type.
type Float interface{ ~float32 | ~float64 }

// number describes a Number where there is no type parameter to carry it.
type number struct {
	name, bits       string // in OpenCL C: the type, and the unsigned type of its size
	size             int
	signed, floating bool
	newBuffer        func(*gocl.Device, int) (buffer, error)
}

// buffer is any *gocl.Buffer.
type buffer interface {
	Len() int
	Device() *gocl.Device
	Close() error
}

var numbers = map[reflect.Kind]*number{
	reflect.Int8: describe[int8](), reflect.Uint8: describe[uint8](),
	reflect.Int16: describe[int16](), reflect.Uint16: describe[uint16](),
	reflect.Int32: describe[int32](), reflect.Uint32: describe[uint32](),
	reflect.Int64: describe[int64](), reflect.Uint64: describe[uint64](),
	reflect.Int: describe[int](), reflect.Uint: describe[uint](),
	reflect.Float32: describe[float32](), reflect.Float64: describe[float64](),
}

func numberOf[T Number]() *number { return numbers[reflect.TypeFor[T]().Kind()] }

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
	n := &number{bits: "u" + integer, size: size, signed: -one < 0, floating: one/2 > 0}
	switch {
	case n.floating:
		n.name = map[int]string{4: "float", 8: "double"}[size]
	case n.signed:
		n.name = integer
	default:
		n.name = n.bits
	}
	n.newBuffer = func(dev *gocl.Device, count int) (buffer, error) { return gocl.NewBuffer[T](dev, count) }
	return n
}
