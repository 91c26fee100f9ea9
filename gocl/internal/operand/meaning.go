package operand

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gocl/gocl/gocl/internal/npy"
)

var meanings = map[string]npy.Meaning{"numbers": npy.Numbers, "complex": npy.Complex, "bool": npy.Bool}

// Mean says what a result's numbers stand for: "complex", "bool" or plain "numbers".
func (o *Operand) Mean(word string) error {
	meaning, ok := meanings[word]
	switch {
	case !ok:
		return fmt.Errorf("%.40q is none of complex, bool and numbers", word)
	case o.array == nil:
		return fmt.Errorf("%s is an image, not an array", o.Param.Name)
	case meaning == npy.Complex:
		if err := o.checkPairs(); err != nil {
			return fmt.Errorf("%s cannot be complex: %w", o.Param.Name, err)
		}
	}
	o.meaning = &meaning
	return nil
}

func (o *Operand) checkPairs() error {
	switch shape := o.array.Shape; {
	case !npy.HasComplex(o.array.Type):
		return fmt.Errorf("it holds %s, not float or double", o.array.Type.OpenCL)
	case o.Param.Type.Lanes == 3:
		return errors.New("a vector of three holds no whole pairs")
	case len(shape) == 0 || shape[len(shape)-1]%2 != 0:
		return fmt.Errorf("the last dimension of its shape, %v, is not even", shape)
	}
	return nil
}

// followComplexInputs makes a zeroed array complex if it holds pairs, or is laid out like a complex input.
func (l *Launch) followComplexInputs() {
	for _, in := range l.filter(func(o *Operand) bool { return o.array != nil && o.array.Meaning == npy.Complex }) {
		for _, o := range l.filter(func(o *Operand) bool { return o.blank && o.array != nil }) {
			if o.lanes() == 2 || o.lanes() == in.lanes() && o.elements() == in.elements() {
				o.array.Meaning = npy.Complex
			}
		}
	}
}

// result gives the array as it is printed or saved. Unless Mean was called, it keeps a meaning only at no loss.
func (o *Operand) result() npy.Array {
	a := *o.array
	switch {
	case o.meaning != nil:
		a.Meaning = *o.meaning
	case isBool(o.Param):
		a.Meaning = npy.Bool
	case a.Meaning == npy.Bool && (a.Type.Go.Size() > 1 || checkBools(a) != nil),
		a.Meaning == npy.Complex && o.checkPairs() != nil:
		a.Meaning = npy.Numbers
	}
	if last := len(a.Shape) - 1; a.Meaning == npy.Complex && a.Shape[last] != 2 {
		a.Shape = slices.Concat(a.Shape[:last], []int{a.Shape[last] / 2, 2})
	}
	return a
}

func checkBools(a npy.Array) error {
	for i := range a.Data.Len() {
		if x := asFloat(a.At(i)); x != 0 && x != 1 {
			return fmt.Errorf("element %d: %v is not a bool", i, x)
		}
	}
	return nil
}
