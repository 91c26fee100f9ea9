package differential

import (
	"fmt"
	"slices"
	"unsafe"
)

const (
	pageSize = 4096
	margin   = 256 // elements on each side of the arguments; enough to keep them aligned
)

// An array is the memory that one or two arguments are cut from.
type array struct {
	name string
	*element
	bytes, before []byte
	mayChange     []bool // for each byte
	onDevice      bool
}

// newArray starts on a page, so that the seed alone decides how its parts are aligned.
func (c *call) newArray(e *element, length int) *array {
	size := length * e.size
	memory := make([]byte, size+pageSize)
	skip := int(-uintptr(unsafe.Pointer(&memory[0])) % pageSize)
	a := &array{name: string(rune('a' + len(c.arrays))), element: e, bytes: memory[skip:][:size], mayChange: make([]bool, size)}
	e.fill(c.random, a.bytes)
	c.arrays = append(c.arrays, a)
	return a
}

func (a *array) part(low, high int) []byte { return a.bytes[low*a.size : high*a.size] }

func (a *array) allowChange(low, high int) {
	for i := low * a.size; i < high*a.size; i++ {
		a.mayChange[i] = true
	}
}

func (a *array) remember() { a.before = slices.Clone(a.bytes) }

// check finds a change outside the arguments that the kernel may write.
func (a *array) check() error {
	for i, b := range a.bytes {
		if b != a.before[i] && !a.mayChange[i] {
			return fmt.Errorf("%s[%d] must not change, and did", a.name, i/a.size)
		}
	}
	return nil
}
