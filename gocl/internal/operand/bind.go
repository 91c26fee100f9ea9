package operand

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gocl/gocl/gocl"
)

// Launch is a kernel's arguments and the work-items to run.
type Launch struct {
	Operands []*Operand
	Grid     []int
}

// Bind reads a word for each parameter. Writable parameters at the end may be left out: each gets a zeroed
// element for every work-item. Without a grid, the inputs set it.
func Bind(params []gocl.Param, words []string, grid []int, device gocl.DeviceInfo) (*Launch, error) {
	if len(words) > len(params) {
		return nil, fmt.Errorf("too many arguments: got %d for %d parameters", len(words), len(params))
	}
	l := &Launch{Grid: grid}
	for _, p := range params {
		l.Operands = append(l.Operands, &Operand{Param: p})
	}
	for i, o := range l.Operands {
		var err error
		switch {
		case i < len(words):
			err = o.parse(words[i], device)
		case writable(o.Param):
			err = checkSupported(o.Param)
		default:
			err = errors.New("missing")
		}
		if err != nil {
			return nil, o.blame(i, err)
		}
	}

	shape, err := l.settleGrid()
	if err != nil {
		return nil, err
	}
	for i := len(words); i < len(params); i++ {
		o := l.Operands[i]
		if err := o.zero(l.Grid, device); err != nil {
			return nil, o.blame(i, err)
		}
		if o.array != nil && grid == nil && shape != nil {
			o.reshape(shape)
		}
	}
	l.followComplexInputs()
	l.followInputPictures()
	return l, nil
}

func (o *Operand) blame(index int, err error) error {
	return fmt.Errorf("argument %d (%s %s): %w", index+1, o.Param.Name, o.Param.TypeName, err)
}

// settleGrid takes the last picture's size, or else the arrays' common length, whose shape it returns.
func (l *Launch) settleGrid() (shape []int, err error) {
	if l.Grid != nil {
		return nil, nil
	}
	// Zeroed operands, such as a histogram's bins, count only when there is nothing else.
	sized := l.filter((*Operand).isInput)
	if len(sized) == 0 {
		sized = l.filter(func(o *Operand) bool { return o.blank })
	}
	if len(sized) == 0 {
		return nil, errors.New("no array or image tells how many work-items to run: set -grid")
	}
	for _, o := range slices.Backward(sized) {
		if o.picture != nil {
			l.Grid = []int{o.picture.Width, o.picture.Height}
			return nil, nil
		}
	}
	first := sized[0]
	for _, o := range sized {
		if o.elements() != first.elements() {
			return nil, fmt.Errorf("%s has %d elements and %s has %d: set -grid to the number of work-items",
				first.Param.Name, first.elements(), o.Param.Name, o.elements())
		}
	}
	l.Grid = []int{first.elements()}
	shape = first.array.Shape
	if first.lanes() == 1 {
		return shape, nil
	}
	if last := len(shape) - 1; last >= 0 && shape[last] == first.lanes() {
		return shape[:last], nil
	}
	return nil, nil
}

func (o *Operand) isInput() bool { return !o.blank && (o.array != nil || o.picture != nil) }

func (o *Operand) elements() int { return o.array.Data.Len() / o.lanes() }

func (l *Launch) filter(keep func(*Operand) bool) []*Operand {
	return slices.DeleteFunc(slices.Clone(l.Operands), func(o *Operand) bool { return !keep(o) })
}

// Results are the writable operands that started as zeros or, if there are none, all the writable ones.
func (l *Launch) Results() []*Operand {
	if made := l.filter(func(o *Operand) bool { return o.blank && o.Writable() }); len(made) > 0 {
		return made
	}
	return l.filter((*Operand).Writable)
}

// Warning says so if there are more work-items than any input array has elements, which is often a mistake.
func (l *Launch) Warning() string {
	inputs := l.filter((*Operand).isInput)
	if len(inputs) == 0 || slices.ContainsFunc(inputs, (*Operand).IsImage) {
		return ""
	}
	longest := slices.MaxFunc(inputs, func(a, b *Operand) int { return a.elements() - b.elements() })
	workItems := 1.0
	for _, dim := range l.Grid {
		workItems *= float64(dim)
	}
	if workItems <= float64(longest.elements()) {
		return ""
	}
	return fmt.Sprintf("%.0f work-items will run, but the longest input, %s, has %d elements",
		workItems, longest.Param.Name, longest.elements())
}

// Args gives the kernel's arguments, each as Operand.Arg or Operand.Scratch does.
func (l *Launch) Args(of func(*Operand) any) []any {
	args := make([]any, len(l.Operands))
	for i, o := range l.Operands {
		args[i] = of(o)
	}
	return args
}
