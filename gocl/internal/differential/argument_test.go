package differential

import "fmt"

// A form is how memory is passed.
type form string

const (
	asSlice  form = "%s[%d:%d]"
	asIn     form = "In(%s[%d:%d])"
	asOut    form = "Out(%s[%d:%d])"
	asBuffer form = "%s.Slice(%d, %d)"
)

// A part is the elements that a parameter gets.
type part struct {
	*array
	low, high int
	form      form
}

func (c *call) addArguments() {
	params := c.kernel.params
	if c.method == byExecute {
		params = params[:len(params)-1]
	}
	c.impliedGrid = c.impliedGrid && c.shape.flat && len(params) > 0
	if c.shape.flat && c.chance(2) {
		c.shape.size[0] = 0
	}
	// The kernel uses the first `used` elements, of slices that may be longer.
	used := c.shape.reach()
	n := used
	if c.kernel.guarded && c.chance(40) {
		if n -= min(n, pick(c.random, 1, 70)); !c.impliedGrid {
			used = n
		}
	}
	length := used
	if !c.impliedGrid && c.chance(25) {
		length += pick(c.random, 1, 9, 300)
	}
	c.args = []argument{valueArgument(n), valueArgument(c.shape.width()), valueArgument(pick(c.random, 1, 1, 1, 77))}

	parts := make([]part, len(params))
	if len(params) > 1 && c.chance(50) {
		order := c.Perm(len(params))
		if a, b := order[0], order[1]; params[a].element == params[b].element {
			parts[a], parts[b] = c.sharedParts(params[a], params[b], used, length)
		}
	}
	for i, p := range params {
		if parts[i].array == nil {
			parts[i] = c.ownPart(p, length)
		}
		c.addPart(p, parts[i])
	}
}

// start is where an argument begins in its array: aligned, or as s[1:] is.
func (c *call) start() int { return margin + pick(c.random, 0, 0, 0, 1, 1, 3, 4) }

func (c *call) anyForm() form {
	if c.method == byExecute {
		return pick(c.random, asSlice, asSlice, asSlice, asIn)
	}
	return pick(c.random, asSlice, asSlice, asSlice, asSlice, asIn, asBuffer, asBuffer)
}

func (c *call) ownPart(p *param, length int) part {
	low := c.start()
	own := part{c.newArray(p.element, low+length+margin), low, low + length, c.anyForm()}
	if c.method != byExecute && !p.isConst() && !p.read && c.chance(40) {
		// A skipped element may be its old value or zero, so those must be the same.
		own.form = asOut
		clear(own.part(own.low, own.high))
	}
	return own
}

// sharedParts cuts two arguments from one array, in such a way that no two work-items race.
func (c *call) sharedParts(a, b *param, used, length int) (part, part) {
	formA, formB := c.anyForm(), c.anyForm()
	if formA == asBuffer || formB == asBuffer {
		if formA = asSlice; c.chance(60) {
			formA = asBuffer
		}
		formB = formA
	}
	shifts := []int{used} // They overlap only in what the first does not use.
	racesAsOne := a.written && b.shared || b.written && a.shared
	if !racesAsOne {
		shifts = append(shifts, 0, 0)
	}
	// Slices that overlap in part each see the values from before the launch. Buffers make no such promise.
	if !a.written && !b.written || formA != asBuffer && (!a.written || !b.written) {
		shifts = append(shifts, 1, used/2+1, margin)
	}
	low, shift := c.start(), pick(c.random, shifts...)
	if shift == 0 && c.method != byExecute && (c.mayReorder(a, b) || c.mayReorder(b, a)) {
		c.shape.group = 1
	}
	both := c.newArray(a.element, low+shift+length+margin)
	// One slice passed twice is one buffer, so it all comes back if either parameter is an output.
	isOne := shift == 0 && c.method != byExecute && formA != asIn && formB != asIn
	if isOne && (a.written || b.written) && (!a.isConst() || !b.isConst()) {
		both.allowChange(low, low+length)
	}
	return part{both, low, low + length, formA}, part{both, low + shift, low + shift + length, formB}
}

// mayReorder reports whether nothing but the aliasing orders a write of one parameter and a use of the other.
// PoCL takes parameters to be distinct in some sizes of group, in plain C too, so both sides must use one size.
func (c *call) mayReorder(written, other *param) bool {
	isResult := written == c.kernel.params[len(c.kernel.params)-1]
	return written.written && (!isResult || other.written || other.readLate)
}

func (c *call) addPart(p *param, at part) {
	at.onDevice = at.form == asBuffer
	// A buffer has no copy to protect it from a kernel that casts const away.
	if p.written && c.method != byExecute && at.form != asIn && (!p.isConst() || at.onDevice) {
		at.allowChange(at.low, at.high)
	}
	c.args = append(c.args, argument{fmt.Sprintf(string(at.form), at.name, at.low, at.high), func(l *launch) (any, error) {
		if at.onDevice {
			return l.view(at.array, at.low, at.high)
		}
		return at.slice(at.part(at.low, at.high), at.form), nil
	}})
}
