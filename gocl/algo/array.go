package algo

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/private"
)

// Array is a *gocl.Buffer[T], or a slice wrapped by [Slice] or [SliceOn]. No other type may implement it.
type Array[T Number] interface {
	Len() int
	Device() *gocl.Device
	Read(ctx context.Context, dst []T) error
}

// Slice lets an algorithm read or write s. The work runs on the device of the call's other arrays, or if
// none has one, on the device that [gocl.Open] chooses, which then stays open.
func Slice[T Number](s []T) Array[T] { return SliceOn(nil, s) }

// SliceOn is [Slice] with the device to run on.
func SliceOn[T Number](dev *gocl.Device, s []T) Array[T] { return hostSlice[T]{dev, s} }

type hostSlice[T Number] struct {
	dev   *gocl.Device
	items []T
}

func (s hostSlice[T]) Len() int             { return len(s.items) }
func (s hostSlice[T]) Device() *gocl.Device { return s.dev }

func (s hostSlice[T]) Read(_ context.Context, dst []T) error {
	if len(dst) != len(s.items) {
		return invalidError{fmt.Errorf("algo: cannot read %d elements into a slice of %d", len(s.items), len(dst))}
	}
	copy(dst, s.items)
	return nil
}

func (s hostSlice[T]) operand() operand {
	o := sliceOperand(s.items, numberOf[T]())
	o.dev, o.out = s.dev, gocl.Out(s.items)
	return o
}

// operand is an array or a scalar, whatever its type.
type operand struct {
	arg, out any // as a kernel's argument, and as one that the kernel fills completely
	typ      *number
	n        int
	dev      *gocl.Device
	scalar   bool
	host     bool
	storage  uint64  // of a buffer
	address  uintptr // of a slice, or of a buffer within its storage
}

var errNotOperand = errors.New("want a number, or a slice or *gocl.Buffer of numbers")

func operandOf(v any) (operand, error) {
	if s, ok := v.(interface{ operand() operand }); ok {
		return s.operand(), nil
	}
	value := reflect.ValueOf(v)
	if typ := numbers[value.Kind()]; typ != nil {
		return operand{arg: v, typ: typ, scalar: true}, nil
	}
	if value.Kind() == reflect.Slice {
		if typ := numbers[value.Type().Elem().Kind()]; typ != nil {
			return sliceOperand(v, typ), nil
		}
	}
	if b, ok := v.(buffer); ok {
		if typ := bufferElement(value.Type()); typ != nil {
			if value.IsNil() {
				return operand{}, errors.New("the buffer is nil")
			}
			return bufferOperand(b, typ), nil
		}
	}
	return operand{}, fmt.Errorf("%w, got %T", errNotOperand, v)
}

func sliceOperand(s any, typ *number) operand {
	value := reflect.ValueOf(s)
	return operand{arg: s, out: s, typ: typ, n: value.Len(), host: true, address: value.Pointer()}
}

func bufferOperand(b buffer, typ *number) operand {
	span := private.SpanOf(b)
	return operand{arg: b, out: b, typ: typ, n: b.Len(), dev: b.Device(), storage: span.Storage, address: uintptr(span.Offset)}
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
	element := numbers[fill.Type.In(2).Kind()]
	bufferElements.Store(t, element)
	return element
}

func (o operand) end() uintptr { return o.address + uintptr(o.n*o.typ.size) }

// overlaps reports whether two arrays share memory.
func (o operand) overlaps(other operand) bool {
	return o.storage == other.storage && max(o.address, other.address) < min(o.end(), other.end())
}

// alignedWith reports whether two arrays that overlap have each element in the same place.
func (o operand) alignedWith(other operand) bool {
	return o.address == other.address && o.typ.size == other.typ.size
}
