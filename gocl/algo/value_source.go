package algo

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// quote puts the user's text in parentheses, in a file of its own as far as diagnostics go.
func quote(file, text string) string {
	text = strings.TrimRight(strings.TrimPrefix(text, "\uFEFF"), " \t\r\n")
	if strings.Contains(text, "//") {
		text += "\n"
	}
	return "(\n#line 1 \"" + file + "\"\n" + text + ")"
}

func (t term) String() string {
	if t < firstArgument {
		return strconv.Itoa(int(t))
	}
	return "gocl_" + strconv.Itoa(int(t-firstArgument))
}

func (v *value) usesDouble() bool {
	return slices.ContainsFunc(v.vars, func(x variable) bool { return x.typ == numberOf[float64]() })
}

// source gives a function with the expression's own names, and the macros that common.cl and tile.cl list.
func (v *value) source() string {
	kinds := slices.Repeat([]string{"long"}, len(v.args))
	var params, call, vars strings.Builder
	for k, x := range v.vars {
		own := v.termsOf(k)[0]
		kind, passed, argument := x.typ.computed().name, "global const void*", own.String()
		switch {
		case x.scalar:
			passed = kind
		case x.role == pointer:
			kind = passed
		case x.role == writable:
			kind, passed = "global void*", "global void*"
		case x.role == position:
			argument = v.place(k)
		default:
			argument = x.typ.load(argument, v.place(k))
		}
		if own >= firstArgument {
			kinds[own-firstArgument] = passed
		}
		fmt.Fprintf(&params, ", %s %s", kind, x.name)
		fmt.Fprintf(&call, ", %s", argument)
	}
	for k, kind := range kinds {
		fmt.Fprintf(&vars, ", %s %v", kind, firstArgument+term(k))
	}
	return v.prelude + "#line 1 \"Vars\"\nstatic inline __attribute__((always_inline)) " + v.result +
		" gocl_value(int gocl_unused" + params.String() + ") { " + cmp.Or(v.before, "return ") +
		quote("expression", v.text) + ";" + v.after + " }\n" + v.epilogue + v.rows() +
		define("VARS", vars.String(), "VALUE_AT(row, x)", "gocl_value(0"+call.String()+")",
			"TARGET(row, x)", v.place(len(v.vars)), "FIRST_PLACE(row, x)", v.place(0))
}

// place gives where a variable has element x of a row.
func (v *value) place(variable int) string {
	terms := v.termsOf(variable)
	pieces := []string{"(long)" + terms[1].String()}
	for a, stride := range terms[2 : len(terms)-1] {
		pieces = append(pieces, fmt.Sprintf("(row).at[%d] * %v", a, stride))
	}
	return fmt.Sprintf("(%s + (x) * %v)", strings.Join(pieces, " + "), terms[len(terms)-1])
}

// rows defines how a row's number becomes a position along each of the axes that number the rows.
func (v *value) rows() string {
	if v.axes == 1 {
		return define("ROW_AXES", 0, "ROW_AT(r)", 0, "VALUE(i)", "VALUE_AT(0, i)")
	}
	positions, quotient, height := "", "(ulong)(r)", "LONG_MAX"
	for a := v.axes - 2; a > 0; a-- {
		length := (firstArgument + term(a-1)).String()
		if a == v.axes-2 {
			height = length
		}
		positions, quotient = ", "+quotient+" % "+length+positions, quotient+" / "+length
	}
	return define("ROW_AXES", v.axes-1, "ROW_AT(r)", "{{"+quotient+positions+"}}", "PLANE_HEIGHT", height)
}
