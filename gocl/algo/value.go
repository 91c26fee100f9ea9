package algo

import (
	"slices"
	"strconv"
	"strings"
)

// A value is an expression as OpenCL C, with the arguments for its VARS. common.cl and tile.cl list what it defines.
type value struct {
	files  string // that come before it
	source string
	args   []any
	double bool
}

// quote puts the user's text in parentheses, in a file of its own as far as diagnostics go.
func quote(file, text string) string {
	text = strings.TrimRight(strings.TrimPrefix(text, "\uFEFF"), " \t\r\n")
	if strings.Contains(text, "//") {
		text += "\n"
	}
	return "(\n#line 1 \"" + file + "\"\n" + text + ")"
}

// as gives VALUE(i), converted to an OpenCL type, for an expression that one loop can walk: see job.flatten.
func (e expression) as(result string) value {
	return e.over(spaceOf(e, layout{}).merged().withRow(len(e.vars)), result, 0)
}

// over gives the value in the loops of s. targetOffset is where the array that the kernel writes begins.
func (e expression) over(s space, result string, targetOffset int) value {
	w := valueWriter{space: s, vars: make([]byte, 0, 192), args: make([]any, 0, 2*len(e.vars))}
	params, call := make([]byte, 0, 128), make([]byte, 0, 192)
	double, firstPlace := false, ""
	for k := range e.vars {
		v := &e.vars[k]
		kind, argument := v.typ.computed().name, ""
		switch {
		case v.scalar:
			argument = w.param(kind, v.arg)
		case v.role == pointer:
			kind = "global const void*"
			argument = w.param(kind, v.arg)
		case v.role == writable:
			kind = "global void*"
			argument = w.param(kind, v.arg)
		default:
			argument = w.place(v.offset, func(a axis) int { return a.strides[k] })
			if k == 0 {
				firstPlace = argument
			}
			if v.role == element {
				argument = v.typ.load(w.param("global const void*", v.arg), argument)
			}
		}
		params, call = join(params, ", ", kind, " ", v.name), join(call, ", ", argument)
		double = double || v.typ.name == "double"
	}
	body := "return " + quote("expression", e.text) + ";"
	if e.body != nil {
		body = e.body(quote("expression", e.text))
	}
	target := w.place(targetOffset, func(a axis) int { return a.target })
	text := join(make([]byte, 0, 768+len(e.prelude)+len(body)), e.prelude,
		"#line 1 \"Vars\"\nstatic inline __attribute__((always_inline)) ", result, " gocl_value(int gocl_unused",
		string(params), ") { ", body, " }\n", e.epilogue, w.rows(),
		"#define VALUE_AT(row, x) gocl_value(0", string(call), ")\n#define TARGET(row, x) ", target,
		"\n#define FIRST_PLACE(row, x) ", firstPlace, "\n#define VARS ", string(w.vars), "\n")
	return value{e.files, string(text), w.args, double}
}

func join(text []byte, pieces ...string) []byte {
	for _, piece := range pieces {
		text = append(text, piece...)
	}
	return text
}

// A valueWriter gathers a kernel's parameters, with their arguments.
type valueWriter struct {
	space   space
	vars    []byte
	args    []any
	strides []namedStride // arrays that are laid out alike share these
}

type namedStride struct {
	axis, stride int
	name         string
}

func (w *valueWriter) param(kind string, arg any) string {
	name := "gocl_" + strconv.Itoa(len(w.args))
	w.vars, w.args = join(w.vars, ", ", kind, " ", name), append(w.args, arg)
	return name
}

// place gives the position in an array of element x of a row. Strides of 0 and 1 are written out where that lets the
// compiler use vectors. The rest are arguments, so that other lengths build nothing.
func (w *valueWriter) place(offset int, strideAlong func(axis) int) string {
	text := "(0L"
	if offset != 0 {
		text = "(" + w.param("long", offset)
	}
	for a, axis := range w.space {
		index, stride := "(x)", strideAlong(axis)
		if a < len(w.space)-1 {
			index = "(row).at[" + strconv.Itoa(a) + "]"
		}
		switch isInner := a >= len(w.space)-2; {
		case isInner && stride == 0:
		case isInner && stride == 1:
			text += " + " + index
		default:
			text += " + " + index + " * " + w.stride(a, stride)
		}
	}
	return text + ")"
}

func (w *valueWriter) stride(axis, stride int) string {
	at := slices.IndexFunc(w.strides, func(s namedStride) bool { return s.axis == axis && s.stride == stride })
	if at < 0 {
		at, w.strides = len(w.strides), append(w.strides, namedStride{axis, stride, w.param("long", stride)})
	}
	return w.strides[at].name
}

// rows defines how a row's number becomes a position along each of the axes that number the rows.
func (w *valueWriter) rows() string {
	axes := w.space.rows()
	if len(axes) == 0 {
		return "#define ROW_AXES 0\n#define ROW_AT(r) 0\n#define VALUE(i) VALUE_AT(0, i)\n"
	}
	positions, quotient, height := "", "(ulong)(r)", "LONG_MAX"
	for a := len(axes) - 1; a > 0; a-- {
		length := w.param("ulong", max(axes[a].length, 1))
		if a == len(axes)-1 {
			height = length
		}
		positions, quotient = ", "+quotient+" % "+length+positions, quotient+" / "+length
	}
	return define("ROW_AXES", len(axes), "ROW_AT(r)", "{{"+quotient+positions+"}}", "PLANE_HEIGHT", "((long)"+height+")")
}
