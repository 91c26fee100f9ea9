package algo

import (
	"context"
	"fmt"

	"github.com/gocl/gocl/gocl"
)

// Array is a *gocl.Buffer[T], a slice wrapped by [Slice] or [SliceOn], or a [Tensor] over one of those.
// No other type may implement it.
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

func (s hostSlice[T]) operand() (operand, error) { //nolint:unparam // a Tensor's can fail
	o := sliceOperand(s.items, numberOf[T]())
	o.dev, o.out = s.dev, gocl.Out(s.items)
	return o, nil
}
