package algo

import "github.com/gocl/gocl/gocl"

// A pair is keys and their payloads. Either may be absent, with no type.
type pair struct{ keys, payloads operand }

// A sorting is a stable sort of each row of src into dst, which may be src. Without payloads in src, dst gets
// each key's index in its row. Without keys in dst, only that is wanted.
type sorting struct {
	width    int
	dst, src pair
}

// sortRows sorts each row of the first column in place, and moves the elements of any second with it.
func (j *job) sortRows(width int, columns ...operand) {
	p := pair{keys: columns[0]}
	if len(columns) > 1 {
		p.payloads = columns[1]
	}
	if width > 1 {
		j.planSort(sorting{width, p, p})
	}
}

// argSortRows sets each row of indices to the order that would sort that row of keys.
func (j *job) argSortRows(width int, indices, keys operand) {
	s := sorting{width, pair{payloads: indices}, pair{keys: keys}}
	if width <= j.shape.tileCapacity(s) {
		j.planSort(s)
		return
	}
	// Each pass moves the indices, so they stay narrow until the end.
	j.copy(indices, j.order(width, keys, placeType(width)))
}

// order is argSortRows into scratch memory.
func (j *job) order(width int, keys operand, place *number) operand {
	order := j.scratch(place, keys.n)
	j.planSort(sorting{width, pair{payloads: order}, pair{keys: keys}})
	return order
}

func (j *job) planSort(s sorting) {
	if j.err != nil {
		return
	}
	switch {
	case s.width <= j.shape.tileCapacity(s):
		j.sortShortRows(s)
	case j.shape.suitsSamples(s) && j.hasAVX2():
		j.sampleSort(s)
	default:
		j.radixSort(s)
	}
}

func (s sorting) paired() bool { return s.dst.payloads.typ != nil }
func (s sorting) rows() int    { return s.src.keys.n / s.width }

// program gives sort_key.cl and then files.
func (s sorting) program(files string, defines ...any) program {
	payload := "uint"
	if s.paired() {
		payload = s.dst.payloads.typ.bits
	}
	return keyProgram(s.src.keys.typ, files, append(defines, "PAYLOAD", payload)...)
}

func keyProgram(key *number, files string, defines ...any) program {
	return program{files: "sort_key " + files, typ: numberOf[uint32](), op: Plus,
		defines: define(append(defines, "KEY", key.bits, "KEY_SIZE", key.size, "KEY_SIGNED", key.signed,
			"KEY_FLOATING", key.floating)...)}
}

// args gives SORT_PARAMS and then more.
func (s sorting) args(tile int, more ...any) []any {
	return append([]any{orNull(s.dst.keys.out), s.src.keys.arg, orNull(s.dst.payloads.out), orNull(s.src.payloads.arg),
		s.width, tile}, more...)
}

func orNull(arg any) any {
	if arg == nil {
		return gocl.Null
	}
	return arg
}

// elementSize gives 0 if o is absent.
func elementSize(o operand) int {
	if o.typ == nil {
		return 0
	}
	return o.typ.size
}
