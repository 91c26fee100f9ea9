package cshim

// #include "gocl_binding.h"
import "C"

import "unsafe"

// The scalars of a Type.
const (
	Opaque = C.GOCL_OPAQUE
	Char   = C.GOCL_CHAR
	Uchar  = C.GOCL_UCHAR
	Short  = C.GOCL_SHORT
	Ushort = C.GOCL_USHORT
	Int    = C.GOCL_INT
	Uint   = C.GOCL_UINT
	Long   = C.GOCL_LONG
	Ulong  = C.GOCL_ULONG
	Half   = C.GOCL_HALF
	Float  = C.GOCL_FLOAT
	Double = C.GOCL_DOUBLE
)

// Type is a gocl_type. The zero Type is none.
type Type struct{ c *C.gocl_type }

// TypeInfo is a copy of a gocl_type.
type TypeInfo struct {
	Name                       string
	Scalar, Lanes, Size, Align int
	Fields                     []Field
}

// Field is a copy of a gocl_field.
type Field struct {
	Name          string
	Offset, Count int
	Type          Type
}

// Number is gocl_number.
func Number(scalar, lanes int) Type {
	return Type{C.gocl_number(C.uint32_t(scalar), C.uint32_t(min(lanes, 17)))}
}

// NewType makes a Type that is never freed.
func NewType(info TypeInfo) Type {
	var a arena
	fields := allocate[C.gocl_field](&a, len(info.Fields))
	for i, f := range info.Fields {
		fields[i] = C.gocl_field{name: a.text(f.Name), offset: C.uint64_t(f.Offset), count: C.uint64_t(f.Count), _type: f.Type.c}
	}
	c := &allocate[C.gocl_type](&a, 1)[0]
	*c = C.gocl_type{
		name: a.text(info.Name), scalar: C.uint32_t(info.Scalar), lanes: C.uint32_t(info.Lanes),
		size: C.uint64_t(info.Size), align: C.uint64_t(info.Align),
		fields: unsafe.SliceData(fields), field_count: C.uint32_t(len(fields)),
	}
	return Type{c}
}

// Info copies the type.
func (t Type) Info() TypeInfo {
	info := TypeInfo{C.GoString(t.c.name), int(t.c.scalar), int(t.c.lanes), int(t.c.size), int(t.c.align), nil}
	for _, f := range unsafe.Slice(t.c.fields, t.c.field_count) {
		info.Fields = append(info.Fields, Field{C.GoString(f.name), int(f.offset), int(f.count), Type{f._type}})
	}
	return info
}

// Typedef is gocl_typedef.
func (t Type) Typedef(name string) (string, error) {
	var a arena
	defer a.reset()
	var text *C.char
	err := take(C.gocl_typedef(t.c, a.text(name), &text))
	return takeText(text), err
}
