package gocl

import (
	"math/bits"
	"reflect"
	"strings"
	"sync"

	"github.com/gocl/gocl/cshim"
)

// goType is a Go type described for the engine, once in a process.
type goType struct {
	raw     cshim.Type
	name    string
	fault   string  // why no kernel can take it
	element *goType // of a slice
}

var goTypes sync.Map // reflect.Type to *goType

var (
	halfType = reflect.TypeFor[Half]()

	// The commonest types, which calls find without reflection.
	intType, int32Type, uint32Type, byteType = goTypeFor[int](), goTypeFor[int32](), goTypeFor[uint32](), goTypeFor[byte]()
	float32Type, float64Type                 = goTypeFor[float32](), goTypeFor[float64]()
)

func goTypeFor[T any]() *goType { return goTypeOf(reflect.TypeFor[T]()) }

func goTypeOf(t reflect.Type) *goType {
	if known, ok := goTypes.Load(t); ok {
		return known.(*goType)
	}
	g := &goType{name: t.String()}
	if g.fault = faultOf(t); g.fault == "" {
		g.raw = cshim.NewType(describeType(t))
	} else if t.Kind() == reflect.Slice && faultOf(t.Elem()) == "" {
		g.element = goTypeOf(t.Elem())
	} else if t.Kind() == reflect.Slice {
		g.fault = faultOf(t.Elem())
	}
	known, _ := goTypes.LoadOrStore(t, g)
	return known.(*goType)
}

func faultOf(t reflect.Type) string {
	path, found := pointerIn(t)
	if !found {
		return ""
	}
	if path != "" {
		path = " in field " + path[1:]
	}
	return t.String() + " holds a Go pointer" + path + ", which a device cannot follow"
}

// pointerIn gives the fields that lead to t's first pointer, as ".A.B".
func pointerIn(t reflect.Type) (path string, found bool) {
	if t.Kind() == reflect.Array {
		return pointerIn(t.Elem())
	}
	if t.Kind() != reflect.Struct {
		return "", t.Kind() > reflect.Complex128
	}
	for field := range t.Fields() {
		if path, found := pointerIn(field.Type); found {
			return "." + field.Name + path, true
		}
	}
	return "", false
}

func scalarOf(t reflect.Type) int {
	bySize := func(scalars ...int) int { return scalars[bits.TrailingZeros(uint(t.Size()))] }
	switch kind := t.Kind(); {
	case t == halfType:
		return cshim.Half
	case kind >= reflect.Int && kind <= reflect.Int64:
		return bySize(cshim.Char, cshim.Short, cshim.Int, cshim.Long)
	case kind >= reflect.Uint && kind <= reflect.Uintptr:
		return bySize(cshim.Uchar, cshim.Ushort, cshim.Uint, cshim.Ulong)
	case kind == reflect.Float32 || kind == reflect.Complex64:
		return cshim.Float
	case kind == reflect.Float64 || kind == reflect.Complex128:
		return cshim.Double
	}
	return cshim.Opaque
}

func isComplex(t reflect.Type) bool {
	return t.Kind() == reflect.Complex64 || t.Kind() == reflect.Complex128
}

func isVector(t reflect.Type) bool {
	return t.Kind() == reflect.Array && t.Len() > 1 && !isComplex(t.Elem()) && cshim.Number(scalarOf(t.Elem()), t.Len()) != cshim.Type{}
}

func describeType(t reflect.Type) cshim.TypeInfo {
	info := cshim.TypeInfo{Name: t.String(), Scalar: scalarOf(t), Lanes: 1, Size: int(t.Size()), Align: t.Align()}
	switch {
	case isComplex(t):
		info.Lanes = 2
	case isVector(t):
		info.Scalar, info.Lanes = scalarOf(t.Elem()), t.Len()
		if t.PkgPath() == halfType.PkgPath() && strings.HasSuffix(t.Name(), "3") {
			info.Lanes = 3
		}
	case t.Kind() == reflect.Array:
		info.Fields = describeField("", 0, t)
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			info.Fields = append(info.Fields, describeField(f.Name, int(f.Offset), f.Type)...)
		}
	}
	return info
}

// describeField gives nothing for a field that takes no room.
func describeField(name string, offset int, t reflect.Type) []cshim.Field {
	if t.Size() == 0 {
		return nil
	}
	count := 0
	for ; t.Kind() == reflect.Array && !isVector(t); t = t.Elem() {
		count = max(count, 1) * t.Len()
	}
	return []cshim.Field{{Name: name, Offset: offset, Count: count, Type: goTypeOf(t).raw}}
}

// elementType gives T's description, or why T cannot be on a device.
func elementType[T any]() (cshim.Type, error) {
	g := goTypeFor[T]()
	if g.fault != "" {
		return cshim.Type{}, invalid("%s", g.fault)
	}
	return g.raw, nil
}

// Typedef writes the OpenCL C typedef that has exactly the layout of the struct T, to put before a
// kernel's source. Field names lose their leading capitals. An array becomes a vector where its offset
// allows that.
func Typedef[T any](name string) (string, error) {
	t, err := elementType[T]()
	if err != nil {
		return "", err
	}
	text, err := t.Typedef(name)
	return text, translate(err)
}
