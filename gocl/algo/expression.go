package algo

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Vars names what an expression uses. A number is a scalar. A slice or an [Array] stands for its element at
// the current index, which is i, a long. All the arrays of a call have the same length.
//
// Each has the OpenCL type of its Go type, so 2.5 is a double and 2 a long: write float32(2.5) beside float32
// data. Scalars are kernel arguments, so a new value builds nothing. There may be up to 64 names.
type Vars map[string]any

const maxVars = 64

var (
	identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	reserved   = wordSet(`i auto bool break case char const constant continue default do double else enum extern
		false float for generic global goto half if inline int kernel local long pipe private read_only read_write
		register restrict return short signed sizeof static struct switch true typedef uchar uint ulong union
		unsigned ushort vec_step void volatile while write_only`)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

type variable struct {
	name string
	operand
}

type expression struct {
	text string
	vars []variable
}

// elements is the expression that only reads an array.
func elements(o operand) expression { return expression{"x", []variable{{"x", o}}} }

// expression checks the caller's vars, and adds them to those that the algorithm names itself.
func (j *job) expression(text string, vars Vars, own ...variable) expression {
	if len(vars) > maxVars {
		j.refuse("%d names in Vars, over the limit of %d", len(vars), maxVars)
		return expression{}
	}
	e := expression{text, own}
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		switch {
		case !identifier.MatchString(name):
			j.refuse("%q in Vars is no name: use ASCII letters, then digits and _ too", name)
		case reserved[name] || strings.HasPrefix(name, "gocl_") || len(own) > 0 && name == own[0].name:
			j.refuse("the name %q in Vars is reserved: choose another", name)
		}
		e.vars = append(e.vars, variable{name, j.operand(name, vars[name])})
	}
	return e
}

// wantLengths checks that each array of e has n elements.
func (j *job) wantLengths(e expression, n int) {
	for _, v := range e.vars {
		if !v.scalar {
			j.wantLength(v.name, v.operand, n)
		}
	}
}

// replaceArrays puts each array of e through f.
func (e expression) replaceArrays(f func(operand) operand) {
	for i, v := range e.vars {
		if !v.scalar {
			e.vars[i].operand = f(v.operand)
		}
	}
}

// quote puts the user's text in parentheses, in a file of its own as far as diagnostics go.
func quote(file, text string) string {
	text = strings.TrimRight(strings.TrimPrefix(text, "\uFEFF"), " \t\r\n")
	if strings.Contains(text, "//") {
		text += "\n"
	}
	return "(\n#line 1 \"" + file + "\"\n" + text + ")"
}

// as gives the expression's value, converted to an OpenCL type.
func (e expression) as(result string) value {
	return e.function(result, "return "+quote("expression", e.text)+";")
}

// function gives the value of a function body that sees the expression's variables.
func (e expression) function(result, body string) value {
	v := value{args: make([]any, len(e.vars))}
	params, call, vars := make([]byte, 0, 128), make([]byte, 0, 128), make([]byte, 0, 128)
	for k, x := range e.vars {
		arg := "gocl_" + strconv.Itoa(k)
		params = append(params, ", "+x.typ.name+" "+x.name...)
		if x.scalar {
			vars, call = append(vars, ", "+x.typ.name+" "+arg...), append(call, ", "+arg...)
		} else {
			vars, call = append(vars, ", global const "+x.typ.name+"* "+arg...), append(call, ", "+arg+"[i]"...)
		}
		v.args[k] = x.arg
		v.double = v.double || x.typ.name == "double"
	}
	v.source = "#line 1 \"Vars\"\nstatic inline __attribute__((always_inline)) " + result +
		" gocl_value(long i" + string(params) + ") { " + body + " }\n" +
		"#define VARS " + string(vars) + "\n#define VALUE(i) gocl_value(i" + string(call) + ")\n"
	return v
}
