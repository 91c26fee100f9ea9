package algo

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// Vars names what an expression uses. A number is a scalar. A slice or an [Array] stands for its element at the
// current position, and arrays of different shapes are broadcast as in NumPy. The name i, a long, is that position in
// row-major order. [Whole] passes an array for the expression to index.
//
// Each has the OpenCL type of its Go type, so 2.5 is a double and 2 a long. A [gocl.Half] is read as a float. On a
// device with no double precision, a float64 scalar beside float32 data is rounded to a float.
//
// Scalars are kernel arguments, so a new value builds nothing. There may be up to 64 names.
type Vars map[string]any

const maxVars = 64

var reserved = wordSet(`i auto bool break case char const constant continue default do double else enum extern
	false float for generic global goto half if inline int kernel local long pipe private read_only read_write
	register restrict return short signed sizeof static struct switch true typedef uchar uint ulong union
	unsigned ushort vec_step void volatile while write_only`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// A role is what the name of an array stands for.
type role int8

const (
	element  role = iota // at the current position
	position             // where that element would be; there is only a layout
	table                // all of it, from Whole
	pointer              // to its start
	writable             // the same, without const
)

type variable struct {
	name string
	operand
	role role
}

func (v *variable) moves() bool { return !v.scalar && v.role <= position }

func (v *variable) strideIn(dims []int, axis int) int {
	if !v.moves() {
		return 0
	}
	return v.layout.strideIn(dims, axis)
}

func positionIn(name string, l layout) variable {
	return variable{name, operand{layout: l, typ: numberOf[int64]()}, position}
}

// An expression has a value at each position of a shape.
type expression struct {
	text     string
	vars     []variable
	dims     []int
	check    *indexCheck // nil if it indexes nothing
	prelude  string      // macros for the text alone
	epilogue string      // undoes them
	// before and after make statements of the text. By default it is returned.
	before, after string
}

// elements is the expression that only reads an array.
func elements(o operand) expression {
	return expression{text: "x", vars: []variable{{name: "x", operand: o}}, dims: o.dims}
}

// expression checks the caller's vars, and adds them to those that the algorithm names itself. Its shape is the one
// that they broadcast to.
func (j *job) expression(text string, vars Vars, own ...variable) expression {
	if len(vars) > maxVars {
		j.refuse("%d names in Vars, over the limit of %d", len(vars), maxVars)
		return expression{}
	}
	e := expression{text: text, vars: append(make([]variable, 0, len(own)+len(vars)+1), own...)}
	names := slices.AppendSeq(make([]string, 0, 8), maps.Keys(vars))
	slices.Sort(names)
	for _, name := range names {
		switch {
		case !isName(name):
			j.refuse("%q in Vars is no name: use ASCII letters, then digits and _ too", name)
		case reserved[name] || strings.HasPrefix(name, "gocl_") || len(own) > 0 && name == own[0].name:
			j.refuse("the name %q in Vars is reserved: choose another", name)
		}
		if whole, ok := vars[name].(wholeArray); ok {
			e.vars = append(e.vars, variable{name, j.operand(name, whole.array), table})
		} else {
			e.vars = append(e.vars, variable{name, j.operand(name, vars[name]), element})
		}
	}
	e.dims = j.commonShape(e.vars)
	return e
}

// bind makes e ready to run over a shape, for a result of some type. The job has started.
func (j *job) bind(e expression, dims []int, result *number) expression {
	if e.dims = dims; mentions(e.text, "i") { // only then, since it keeps loops from being merged
		e.vars = append(e.vars, positionIn("i", rowMajor(dims...)))
	}
	if !j.shape.double {
		e.narrowDoubles(result)
	}
	return j.bindTables(e)
}

// narrowDoubles makes floats of the float64 scalars, where that loses nothing that the data has.
func (e expression) narrowDoubles(result *number) {
	hasFloats := result.floating ||
		slices.ContainsFunc(e.vars, func(v variable) bool { return !v.scalar && v.typ.floating })
	for k, v := range e.vars {
		if !v.scalar || v.typ != numberOf[float64]() {
			continue
		}
		wide := floatOf(v.arg)
		narrow := float64(float32(wide))
		if narrow == wide || math.IsNaN(wide) || hasFloats && narrow != 0 && !math.IsInf(narrow, 0) {
			e.vars[k].operand = scalarOperand(float32(wide))
		}
	}
}

// reads reports whether some array of e may share memory with dst.
func (e expression) reads(dst operand) bool {
	return slices.ContainsFunc(e.vars, func(v variable) bool { return v.role != position && v.overlaps(dst) })
}

// isInLine reports whether all that e reads at neighbouring positions along an axis is neighbours, or the same.
func (e expression) isInLine(a axis) bool {
	for k, v := range e.vars {
		if v.role == pointer || v.role == element && a.strides[k] > 1 {
			return false
		}
	}
	return true
}

// replaceArrays puts each of the caller's arrays in e through f.
func (e expression) replaceArrays(f func(operand) operand) {
	for k, v := range e.vars {
		if !v.scalar && v.role != position && v.role != writable {
			e.vars[k].operand = f(v.operand)
		}
	}
}

// flatten copies the arrays of e that one loop could not walk in row-major order.
func (j *job) flatten(e expression) {
	for k, v := range e.vars {
		if alone := (expression{vars: e.vars[k : k+1], dims: e.dims}); len(spaceOf(alone, layout{}).merged()) > 1 {
			e.vars[k].operand = j.scratchOf(v.typ, e.dims)
			j.copy(e.vars[k].operand, v.operand)
		}
	}
}
