package differential

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/gocl/gocl/gocl"
)

// An element is a type that parameters point to. None has padding, whose bytes a store leaves undefined.
type element struct {
	name    string
	typedef string // of a struct
	lanes   []lane // all of one size
	size    int
	goType
}

// A lane is one number of an element.
type lane struct{ selector, scalar string }

type pair struct {
	Count  uint32
	Weight float32
}

type row struct {
	Key   uint32
	Cells [3]uint32
}

var (
	uintElement = newElement[uint32]("uint", "", lane{"", "uint"})
	rowElement  = newElement[row]("Row", "typedef struct { uint key; uint cells[3]; } Row;",
		lanesOf("uint", ".key", ".cells[0]", ".cells[1]", ".cells[2]")...)
	floatElement = newElement[float32]("float", "", lane{"", "float"})

	// The commonest types are listed twice.
	elements = []*element{
		uintElement, uintElement, floatElement, floatElement, rowElement,
		newElement[int32]("int", "", lane{"", "int"}),
		newElement[uint8]("uchar", "", lane{"", "uchar"}),
		newElement[uint16]("ushort", "", lane{"", "ushort"}),
		newElement[uint64]("ulong", "", lane{"", "ulong"}),
		newElement[gocl.Float2]("float2", "", lanesOf("float", ".x", ".y")...),
		newElement[gocl.Float4]("float4", "", lanesOf("float", ".x", ".y", ".z", ".w")...),
		newElement[gocl.Uint4]("uint4", "", lanesOf("uint", ".s0", ".s1", ".s2", ".s3")...),
		newElement[pair]("Pair", "typedef struct { uint count; float weight; } Pair;",
			lane{".count", "uint"}, lane{".weight", "float"}),
	}
)

func newElement[T any](name, typedef string, lanes ...lane) *element {
	var zero T
	return &element{name, typedef, lanes, int(unsafe.Sizeof(zero)), typed[T]{}}
}

func lanesOf(scalar string, selectors ...string) (lanes []lane) {
	for _, selector := range selectors {
		lanes = append(lanes, lane{selector, scalar})
	}
	return lanes
}

// Data repeats after so many elements. No grid or chunk has this prime in its size, so a misplaced part still shows.
const period = 1009

// fill keeps floats and ints small, so that sums neither round nor overflow.
func (e *element) fill(r random, memory []byte) {
	size, drawn := e.size/len(e.lanes), min(len(memory), period*e.size)
	var number [8]byte
	for i := range drawn / size {
		bits := r.Uint64()
		switch e.lanes[i%len(e.lanes)].scalar {
		case "float":
			bits = uint64(math.Float32bits(float32(bits % 4096)))
		case "int":
			bits = bits%4096 - 2048
		}
		binary.LittleEndian.PutUint64(number[:], bits)
		copy(memory[i*size:], number[:size])
	}
	for drawn < len(memory) {
		drawn += copy(memory[drawn:], memory[:drawn])
	}
}

// A goType makes gocl's generic calls for a type that is chosen at run time.
type goType interface {
	slice(memory []byte, as form) any
	upload(dev *gocl.Device, memory []byte) (buffer, error)
	view(of buffer, low, high int) (buffer, error)
	execute(k *kernel, args []any) ([]byte, error)
}

// A buffer is a *gocl.Buffer of any type.
type buffer interface{ Close() error }

type typed[T any] struct{}

func (typed[T]) slice(memory []byte, as form) any {
	s := reinterpret[T](memory)
	switch as {
	case asIn:
		return gocl.In(s)
	case asOut:
		return gocl.Out(s)
	}
	return s
}

func (typed[T]) upload(dev *gocl.Device, memory []byte) (buffer, error) {
	return gocl.BufferOf(dev, reinterpret[T](memory))
}

func (typed[T]) view(of buffer, low, high int) (buffer, error) {
	return of.(*gocl.Buffer[T]).Slice(low, high)
}

func (typed[T]) execute(k *kernel, args []any) ([]byte, error) {
	if _, isFloat := any([]T{}).([]float32); isFloat {
		result, err := gocl.Execute(k.source, k.name, gocl.Best, gocl.Best, args...)
		return reinterpret[byte](result), err
	}
	result, err := gocl.ExecuteAs[T](k.source, k.name, gocl.Best, gocl.Best, args...)
	return reinterpret[byte](result), err
}

func reinterpret[To, From any](s []From) []To {
	var to To
	var from From
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(from)/unsafe.Sizeof(to))
}
