package algo

import (
	"slices"
	"strings"
)

// Op is a way to combine two values, in OpenCL C. It must be associative.
//
// Both expressions may use T, the element type, and its limits LOWEST and HIGHEST, which are infinite for floats.
type Op struct {
	// Expr combines a, which comes first, with b: "a ^ b".
	Expr string
	// Identity is the value that Expr leaves any other unchanged with: "0".
	Identity string
}

// The usual operators. Integers wrap around. Least and Greatest are Go's min and max, so NaN wins.
var (
	Plus     = Op{"a + b", "0"}
	Times    = Op{"a * b", "1"}
	Least    = Op{"lesser(a, b)", "HIGHEST"}
	Greatest = Op{"greater(a, b)", "LOWEST"}
)

func (j *job) wantOp(op Op) {
	if strings.TrimSpace(op.Expr) == "" || strings.TrimSpace(op.Identity) == "" {
		j.refuse("the operator needs both its Expr and its Identity")
	}
}

func (op Op) source() string {
	text := "INLINE T combine(T a, T b) { return " + quote("operator", op.Expr) + "; }\n" +
		"INLINE T identity(void) { return " + quote("identity", op.Identity) + "; }\n"
	if op.arithmetic() {
		text += "#define COMBINE_VECTORS(a, b) (" + op.Expr + ")\n"
	}
	return text
}

// arithmetic reports whether op is one of C's own, which mean the same on vectors.
func (op Op) arithmetic() bool {
	return slices.Contains([]string{"a + b", "a * b", "a & b", "a | b", "a ^ b"}, op.Expr)
}

func (op Op) knownCommutative() bool { return op.arithmetic() || op == Least || op == Greatest }
