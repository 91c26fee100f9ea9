package algo

import (
	"encoding/binary"
	"slices"
)

// A value is an expression in the loops of a kernel, with the arguments for its VARS. Writing its source takes longer
// than a small call, so that is left for a build: see value_source.go.
type value struct {
	expression
	result string // the OpenCL type that it is converted to
	axes   int
	args   []any
	// places has, for each variable and then for the target, its argument, its offset and its stride along each axis.
	places []term
}

// A term is a number in a kernel's source: 0, 1, or one of its arguments.
type term uint16

const firstArgument term = 2

// as gives VALUE(i), converted to an OpenCL type, for an expression that one loop can walk: see job.flatten.
func (e expression) as(result string) *value {
	return e.over(spaceOf(e, layout{}).merged().withRow(len(e.vars)), result, 0)
}

// over gives the value in the loops of s. targetOffset is where the array that the kernel writes begins.
// Its first arguments are the lengths of the axes that number the rows, but for the outermost.
func (e expression) over(s space, result string, targetOffset int) *value {
	v := &value{expression: e, result: result, axes: len(s), args: make([]any, 0, len(e.vars)*len(s)),
		places: make([]term, (len(e.vars)+1)*(2+len(s)))}
	for a := 1; a < len(s)-1; a++ {
		v.add(max(s[a].length, 1))
	}
	type sharedStride struct {
		axis, stride int
		term         term
	}
	var shared []sharedStride // arrays that are laid out alike share their arguments
	place := func(terms []term, offset int, strideAlong func(axis) int) {
		if offset != 0 {
			terms[1] = v.add(offset)
		}
		for a := range s {
			// These are written out where that lets the compiler use vectors. Other lengths must build nothing.
			stride := strideAlong(s[a])
			if a >= len(s)-2 && stride <= 1 {
				terms[2+a] = term(stride)
				continue
			}
			at := slices.IndexFunc(shared, func(s sharedStride) bool { return s.axis == a && s.stride == stride })
			if at < 0 {
				at, shared = len(shared), append(shared, sharedStride{a, stride, v.add(stride)})
			}
			terms[2+a] = shared[at].term
		}
	}
	for k := range e.vars {
		if x := &e.vars[k]; x.role != position {
			v.termsOf(k)[0] = v.add(x.arg)
		}
		if x := &e.vars[k]; x.moves() {
			place(v.termsOf(k), x.offset, func(a axis) int { return a.strides[k] })
		}
	}
	place(v.termsOf(len(e.vars)), targetOffset, axis.targetStride)
	return v
}

func (v *value) add(arg any) term {
	v.args = append(v.args, arg)
	return firstArgument + term(len(v.args)-1)
}

func (v *value) termsOf(variable int) []term { return v.places[variable*(2+v.axes):][:2+v.axes] }

// appendKey adds all that the source depends on.
func (v *value) appendKey(key []byte) []byte {
	key = appendStrings(append(key, byte(v.axes)), v.text, v.result, v.prelude, v.before, v.after)
	key = binary.AppendUvarint(key, uint64(len(v.vars)))
	for k := range v.vars {
		key = append(appendStrings(key, v.vars[k].name, v.vars[k].typ.name), byte(v.vars[k].role))
		if v.vars[k].scalar {
			key[len(key)-1] = 0xff
		}
	}
	for _, t := range v.places {
		key = binary.LittleEndian.AppendUint16(key, uint16(t))
	}
	return key
}

func appendStrings(key []byte, texts ...string) []byte {
	for _, text := range texts {
		key = append(binary.AppendUvarint(key, uint64(len(text))), text...)
	}
	return key
}
