package differential

import (
	"fmt"
	"strings"
)

// A method is a way to launch a kernel.
type method string

const (
	byExecute     method = "Execute"
	byRun         method = "Run"
	byCancellable method = "Run with a cancellable context"
	byDo          method = "Do"
	byQueue       method = "Queue.Submit"
	byOutOfOrder  method = "Queue.Submit, out of order"
)

// A call is one case: a launch, and the memory that it uses.
type call struct {
	random
	kernel      *kernel
	method      method
	shape       shape
	impliedGrid bool // Execute takes it from the arguments
	dirtyFirst  bool
	arrays      []*array
	args        []argument
}

// An argument is made when the call is, since some need the device.
type argument struct {
	text string
	make func(*launch) (any, error)
}

func generateCall(number int, k *kernel) *call {
	r := newRandom(caseStream, number)
	c := &call{random: r, kernel: k, shape: pick(r, k.shapes...), dirtyFirst: r.chance(30)}
	c.method = pick(r, byExecute, byExecute, byExecute, byRun, byRun, byCancellable, byCancellable, byDo, byQueue, byOutOfOrder)
	if c.method == byExecute && !c.shape.flat {
		c.shape.offset = [2]int{}
	}
	c.impliedGrid = c.method == byExecute && !c.shape.hasOffset() && c.shape.group == 0 && r.chance(50)
	if k.params == nil {
		c.addImageArguments()
	} else {
		c.addArguments()
	}
	if r.chance(2) {
		c.spoil()
	}
	return c
}

// spoil makes a call that gocl must refuse, with the same words on both sides.
func (c *call) spoil() {
	if c.chance(50) {
		c.args = c.args[:len(c.args)-1]
	} else {
		c.args[c.IntN(len(c.args))] = valueArgument([]float64{1})
	}
}

func valueArgument(value any) argument {
	return argument{fmt.Sprintf("%+v", value), func(*launch) (any, error) { return value, nil }}
}

func (c *call) String() string {
	var words []string
	if !c.impliedGrid {
		words = append(words, c.shape.grid().String())
	}
	for _, arg := range c.args {
		words = append(words, arg.text)
	}
	text := fmt.Sprintf("%s: %s(%s)", c.method, c.kernel.name, strings.Join(words, ", "))
	for _, a := range c.arrays {
		text += fmt.Sprintf("\n  %s is %d of %s", a.name, len(a.bytes)/a.size, a.element.name)
		if a.onDevice {
			text += ", on the device"
		}
	}
	return text
}
