package algo

import (
	"fmt"
	"slices"

	"github.com/gocl/gocl/gocl"
)

// Whole passes an array of any length in [Vars], for the expression to index: "lut[x]". A [Tensor] is indexed by one
// number, in row-major order. An index that is out of range reads nothing, and the call fails with [gocl.ErrInvalid].
// Its inputs are then unchanged, and the contents of a separate destination are unspecified.
func Whole[T Number](a Array[T]) any { return wholeArray{a} }

type wholeArray struct{ array any }

// indexCheck is where kernels record an index that is out of range, as index_check.cl describes.
type indexCheck struct {
	record operand
	ranges []string // what each number in the record stands for
}

// bindTables turns each table of e into a pointer, a length, and a macro of its name that checks the index.
// The name is then no pointer, so the text has no way to read the table unchecked.
func (j *job) bindTables(e expression) expression {
	if !e.hasTables() {
		return e
	}
	var unindexed string
	e.text, unindexed = subscriptsToCalls(e.text, func(name string) bool {
		return slices.ContainsFunc(e.vars, func(v variable) bool { return v.role == table && v.name == name })
	})
	if unindexed != "" {
		j.refuse("%[1]s is a table from Whole, so it needs an index, as in %[1]s[k]", unindexed)
	}
	e = j.withIndexCheck(e)
	for k, v := range e.vars {
		if v.role != table {
			continue
		}
		array, length := "gocl_table_"+v.name, "gocl_length_"+v.name
		e.vars[k] = variable{array, j.compact(v.operand), pointer}
		e.vars = append(e.vars, variable{name: length, operand: scalarOperand(int64(v.n))})
		id := e.check.addRange(fmt.Sprintf("%s, which has %d elements", v.name, v.n))
		e.prelude += fmt.Sprintf("#pragma push_macro(%[1]q)\n#undef %[1]s\n#define %[1]s(k) ((%s)GOCL_LOOK_UP(k, %s, %d, %s))\n",
			v.name, v.typ.computed().name, length, id, v.typ.load(array, "gocl_k"))
		e.epilogue += fmt.Sprintf("#undef %[1]s\n#pragma pop_macro(%[1]q)\n", v.name)
	}
	return e
}

func (e expression) hasTables() bool {
	return slices.ContainsFunc(e.vars, func(v variable) bool { return v.role == table })
}

// withIndexCheck lets e use what index_check.cl defines.
func (j *job) withIndexCheck(e expression) expression {
	e.check = &indexCheck{record: j.zeros(numberOf[int64](), 4)}
	e.vars = append(e.vars, variable{"gocl_record", e.check.record, writable})
	return e
}

func (c *indexCheck) addRange(description string) int {
	c.ranges = append(c.ranges, description)
	return len(c.ranges) - 1
}

// checkIndices plans failing the job there if a kernel so far has met an index that is out of range.
func (j *job) checkIndices(check *indexCheck) {
	if check == nil {
		return
	}
	record := make([]int64, check.record.n)
	j.commands = append(j.commands, gocl.Copy(record, check.record.arg))
	j.onHost(func() error {
		if record[0] == 0 {
			return nil
		}
		var index any = uint64(record[2])
		if isNegative := record[3] != 0; isNegative {
			index = record[2]
		}
		return invalidError{fmt.Errorf("index %d is out of range for %s", index, check.ranges[record[1]])}
	})
}
