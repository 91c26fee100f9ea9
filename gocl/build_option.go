package gocl

import (
	"encoding/binary"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/gocl/gocl/cshim"
)

// BuildOption changes how a program is built.
type BuildOption func(*buildOptions)

type buildOptions struct {
	cshim.BuildOptions
	err error
}

// Flags passes options to the compiler, such as "-cl-mad-enable -DN=4". Quote as in a shell.
func Flags(flags string) BuildOption { return func(o *buildOptions) { o.Flags += " " + flags } }

// IncludeDir adds a folder to those in which includes are looked for.
func IncludeDir(dir string) BuildOption {
	return func(o *buildOptions) { o.IncludeDirs = append(o.IncludeDirs, dir) }
}

// CompileOnly builds an object for [Device.Link], which may call functions that others define.
func CompileOnly() BuildOption { return func(o *buildOptions) { o.CompileOnly = true } }

// Define defines a macro. A number becomes a literal of its type, except that an int or a uint has 32 bits
// if it fits them. A bool becomes 1 or 0, and a string is one line of OpenCL C, as with -D.
// Each new value is a new program, so pass what varies as an argument.
func Define(name string, value any) BuildOption {
	text, ok := literalOf(reflect.ValueOf(value))
	return func(o *buildOptions) {
		if o.Defines = append(o.Defines, [2]string{name, text}); !ok {
			o.err = invalid("cannot define %s as a %T; use a number, a bool or a string", name, value)
		}
	}
}

func literalOf(v reflect.Value) (text string, ok bool) {
	switch {
	case v.Kind() == reflect.String:
		return v.String(), true
	case v.Kind() == reflect.Bool:
		return map[bool]string{false: "0", true: "1"}[v.Bool()], true
	case v.CanInt() && v.Int() == math.MinInt64:
		return "LONG_MIN", true
	case v.Kind() == reflect.Int64:
		text = strconv.FormatInt(v.Int(), 10) + "L"
	case v.CanInt() && v.Int() == math.MinInt32:
		return "INT_MIN", true
	case v.CanInt():
		text = strconv.FormatInt(v.Int(), 10)
	case v.CanUint() && v.Type() == halfType:
		text = floatLiteral(float64(Half(v.Uint()).Float32()), 32)
	case v.Kind() == reflect.Uint64 || v.Kind() == reflect.Uintptr:
		text = strconv.FormatUint(v.Uint(), 10) + "uL"
	case v.CanUint():
		text = strconv.FormatUint(v.Uint(), 10) + "u"
	case v.CanFloat():
		text = floatLiteral(v.Float(), v.Type().Bits())
	default:
		return "", false
	}
	if text[0] == '-' {
		text = "(" + text + ")"
	}
	return text, true
}

func floatLiteral(f float64, bits int) string {
	text := strconv.FormatFloat(f, 'g', -1, bits)
	if special, ok := map[string]string{"NaN": "NAN", "+Inf": "INFINITY", "-Inf": "-INFINITY"}[text]; ok {
		if bits == 64 {
			return "(1.0 * " + special + ")"
		}
		return special
	}
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	if bits == 32 {
		text += "f"
	}
	return text
}

// SpecConstant sets a specialisation constant of a SPIR-V module. The value is a bool or a number of the
// constant's size, such as a uint32.
func SpecConstant(id uint32, value any) BuildOption {
	return func(o *buildOptions) {
		v := reflect.ValueOf(value)
		var bytes []byte
		if v.Kind() == reflect.Bool || v.CanInt() || v.CanUint() || v.CanFloat() {
			bytes, _ = binary.Append(nil, binary.NativeEndian, value) // none for an int, which has no fixed size
		}
		if o.SpecConstants = append(o.SpecConstants, cshim.SpecConstant{ID: id, Value: bytes}); bytes == nil {
			o.err = invalid("specialisation constant %d cannot be a %T; use a bool or a sized number", id, value)
		}
	}
}
