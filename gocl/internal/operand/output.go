package operand

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gocl/gocl/gocl/internal/npy"
)

// IsImage tells whether the operand is a picture, which can be saved but not printed.
func (o *Operand) IsImage() bool { return o.picture != nil }

// Encoder returns a function that gives the operand's contents in the format that a file's name asks for.
func (o *Operand) Encoder(path string) (func() ([]byte, error), error) {
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case !o.IsImage() && extension == ".npy":
		return func() ([]byte, error) { return o.result().Encode() }, nil
	case !o.IsImage():
		return nil, fmt.Errorf("%s is an array, so %q must end in .npy; without -o it is printed as text", o.Param.Name, path)
	case extension == ".png":
		return o.picture.PNG, nil
	case extension == ".jpg" || extension == ".jpeg":
		return o.picture.JPEG, nil
	}
	return nil, fmt.Errorf("%s is an image, so %q must end in .png or .jpg", o.Param.Name, path)
}

// Text gives an array's values, with a line for each run of its last dimension.
func (o *Operand) Text() []byte {
	var text []byte
	a, row := o.result(), 1
	if shape := a.ValueShape(); len(shape) > 0 {
		row = shape[len(shape)-1]
	}
	for i := range a.Values() {
		separator := byte(' ')
		if (i+1)%row == 0 {
			separator = '\n'
		}
		text = append(appendText(text, a, i), separator)
	}
	return text
}

func appendText(text []byte, a npy.Array, i int) []byte {
	switch a.Meaning {
	case npy.Bool:
		return strconv.AppendBool(text, a.IsTrue(i))
	case npy.Complex:
		value := complex(a.At(2*i).Float(), a.At(2*i+1).Float())
		return append(text, strings.Trim(strconv.FormatComplex(value, 'g', -1, 2*a.Type.Go.Bits()), "()")...)
	}
	return fmt.Append(text, a.At(i).Interface())
}

// MarshalJSON gives an array flat, beside its shape. A complex value is a pair of numbers.
func (o *Operand) MarshalJSON() ([]byte, error) {
	a, values := o.result(), []byte{'['}
	for i := range a.Values() {
		if i > 0 {
			values = append(values, ',')
		}
		switch a.Meaning {
		case npy.Bool:
			values = strconv.AppendBool(values, a.IsTrue(i))
		case npy.Complex:
			values = appendJSONNumber(append(values, '['), a, 2*i)
			values = append(appendJSONNumber(append(values, ','), a, 2*i+1), ']')
		default:
			values = appendJSONNumber(values, a, i)
		}
	}
	return json.Marshal(map[string]any{
		"Type":   a.TypeName(),
		"Shape":  append([]int{}, a.ValueShape()...),
		"Values": json.RawMessage(append(values, ']')),
	})
}

// NaN and the infinities, which JSON lacks, are strings.
func appendJSONNumber(text []byte, a npy.Array, i int) []byte {
	if x := asFloat(a.At(i)); math.IsNaN(x) || math.IsInf(x, 0) {
		return strconv.AppendQuote(text, fmt.Sprint(x))
	}
	return fmt.Append(text, a.At(i).Interface())
}
