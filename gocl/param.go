package gocl

import (
	"fmt"

	"github.com/gocl/gocl/cshim"
)

// ParamKind tells what a parameter takes.
type ParamKind int

// The kinds of parameter.
const (
	ValueParam ParamKind = iota
	GlobalParam
	ConstantParam
	LocalParam
	ImageParam
	SamplerParam
	PipeParam
	QueueParam
)

// String gives "value", "global" and so on.
func (k ParamKind) String() string {
	return nameIn([]string{"value", "global", "constant", "local", "image", "sampler", "pipe", "queue"}, int(k))
}

func nameIn(names []string, index int) string {
	if index < 0 || index >= len(names) {
		return fmt.Sprintf("unknown(%d)", index)
	}
	return names[index]
}

// Param describes a parameter of a kernel.
type Param struct {
	Name     string
	TypeName string // as declared, without qualifiers: "float4*", "Body", "image2d_t"
	Kind     ParamKind
	ReadOnly bool  // const, constant or read_only
	Type     *Type // of the value or the element; nil for an image, a sampler or a queue
}

// Type is an OpenCL C type, as the device's compiler lays it out, with typedefs resolved.
type Type struct {
	Name        string // "float4", "Body"; "void*" for a member that is a pointer, whatever it points to
	Scalar      string // "float"; empty for a struct, a union, a pointer or void
	Lanes       int
	Size, Align int     // in bytes; void has size 0, and so has a type that the compiler gives no layout for
	Fields      []Field // of a struct; an array has one, with no name
}

// Field is a member of a struct.
type Field struct {
	Name   string
	Offset int
	Count  int // the elements of an array, over all its dimensions; 0 if it is none
	Type   *Type
}

func paramOf(p cshim.Param) Param {
	return Param{p.Name, p.TypeName, ParamKind(p.Kind), p.ReadOnly, typeOf(p.Type)}
}

func typeOf(raw cshim.Type) *Type {
	if raw == (cshim.Type{}) {
		return nil
	}
	info := raw.Info()
	t := &Type{Name: info.Name, Lanes: info.Lanes, Size: info.Size, Align: info.Align}
	if info.Scalar != cshim.Opaque {
		t.Scalar = cshim.Number(info.Scalar, 1).Info().Name
	}
	t.Fields = mapSlice(info.Fields, func(f cshim.Field) Field { return Field{f.Name, f.Offset, f.Count, typeOf(f.Type)} })
	return t
}
