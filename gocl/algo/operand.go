package algo

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/private"
)

// operand is an array, a view of one or a scalar, whatever its type.
type operand struct {
	layout
	arg, out any // as a kernel's argument, and as one that the kernel fills completely
	typ      *number
	argType  *number // of arg's elements, which a kernel may take as another typ of their size
	n        int     // elements in the layout
	length   int     // elements in arg
	dev      *gocl.Device
	scalar   bool
	host     bool
	isTensor bool    // a plain array takes the shape of a result, but a tensor must have it
	storage  uint64  // of a buffer
	address  uintptr // of a slice, or of a buffer within its storage
}

var errNotOperand = errors.New("want a number, or a slice, *gocl.Buffer or Tensor of numbers")

func operandOf(v any) (operand, error) {
	value := reflect.ValueOf(v)
	if value.Kind() == reflect.Pointer && value.IsNil() {
		return operand{}, errors.New("the buffer is nil")
	}
	if s, ok := v.(interface{ operand() (operand, error) }); ok {
		return s.operand()
	}
	if h, ok := v.(gocl.Half); ok {
		return scalarOperand(h.Float32()), nil
	}
	if typ := numbers[value.Kind()]; typ != nil {
		return operand{arg: v, typ: typ, scalar: true}, nil
	}
	if value.Kind() == reflect.Slice {
		if typ := numberFor(value.Type().Elem()); typ != nil {
			return sliceOperand(v, typ), nil
		}
	}
	if b, ok := v.(buffer); ok {
		if typ := bufferElement(value.Type()); typ != nil {
			return bufferOperand(b, typ), nil
		}
	}
	return operand{}, fmt.Errorf("%w, got %T", errNotOperand, v)
}

func scalarOperand[T Number](v T) operand { return operand{arg: v, typ: numberOf[T](), scalar: true} }

func sliceOperand(s any, typ *number) operand {
	value := reflect.ValueOf(s)
	n := value.Len()
	return operand{layout: rowMajor(n), arg: s, out: s, typ: typ, argType: typ, n: n, length: n, host: true, address: value.Pointer()}
}

func bufferOperand(b buffer, typ *number) operand {
	span, n := private.SpanOf(b), b.Len()
	return operand{layout: rowMajor(n), arg: b, out: b, typ: typ, argType: typ, n: n, length: n, dev: b.Device(),
		storage: span.Storage, address: uintptr(span.Offset)}
}

// bufferElements remembers bufferElement for the program's few buffer types, since finding a method is slow.
var bufferElements sync.Map

// bufferElement gives the T of a *gocl.Buffer[T], or nil if t is none or T is no Number.
func bufferElement(t reflect.Type) *number {
	if known, ok := bufferElements.Load(t); ok {
		return known.(*number)
	}
	fill, ok := t.MethodByName("Fill")
	if !ok || t.Kind() != reflect.Pointer || t.Elem().PkgPath() != reflect.TypeFor[gocl.Device]().PkgPath() {
		return nil
	}
	element := numberFor(fill.Type.In(2))
	bufferElements.Store(t, element)
	return element
}

// viewed gives other elements of the same array.
func (o operand) viewed(l layout) operand {
	o.layout, o.n = l, sizeOf(l.dims)
	return o
}

// bits gives the same elements as unsigned integers, which move unchanged.
func (o operand) bits() operand {
	o.typ = o.typ.unsigned()
	return o
}

// isWhole reports whether o is all of its array, in order.
func (o operand) isWhole() bool { return o.n == o.length && o.isCompact() }

func (o operand) start() uintptr { return o.address + uintptr(o.offset*o.typ.size) }
func (o operand) end() uintptr   { return o.start() + uintptr(o.extent()*o.typ.size) }

// overlaps reports whether two arrays may share memory.
func (o operand) overlaps(other operand) bool {
	return !o.scalar && o.storage == other.storage && max(o.start(), other.start()) < min(o.end(), other.end())
}

// interleavesWith reports whether two views are laid out alike and each lies in the other's gaps, as two columns of a
// matrix do.
func (o operand) interleavesWith(other operand) bool {
	apart := int(max(o.start(), other.start()) - min(o.start(), other.start()))
	if o.typ.size != other.typ.size || apart%o.typ.size != 0 {
		return false
	}
	loops := spaceOf(elements(other), o.layout).sortedBy(axis.targetStride).merged()
	if slices.ContainsFunc(loops, func(a axis) bool { return a.target != a.strides[0] }) {
		return false
	}
	// Each stride passes over all the inner axes, so only two steps along an axis can leave a distance that they span.
	var meets func(loops space, distance int) bool
	meets = func(loops space, distance int) bool {
		if len(loops) == 0 {
			return distance == 0
		}
		steps, left := distance/loops[0].target, distance%loops[0].target
		return steps < loops[0].length && meets(loops[1:], left) ||
			steps+1 < loops[0].length && meets(loops[1:], loops[0].target-left)
	}
	return !meets(loops, apart/o.typ.size)
}

// alignedWith reports whether o, broadcast to dst's shape, has each element where dst has it.
func (o operand) alignedWith(dst operand) bool {
	for a := range dst.dims {
		if o.strideIn(dst.dims, a) != dst.strideIn(dst.dims, a) {
			return false
		}
	}
	return o.start() == dst.start() && o.typ.size == dst.typ.size
}
