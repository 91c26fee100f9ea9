package operand

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"image/png"
	"math"
	"path/filepath"
	"strconv"
	"strings"
)

// IsImage tells whether the operand is a picture, which can be saved but not printed.
func (o *Operand) IsImage() bool { return o.picture != nil }

// Encoder returns a function that gives the operand's contents in the format that a file's name asks for.
func (o *Operand) Encoder(path string) (func() ([]byte, error), error) {
	extension := strings.ToLower(filepath.Ext(path))
	if !o.IsImage() {
		if extension != ".npy" {
			return nil, fmt.Errorf("%s is an array, so %q must end in .npy", o.Param.Name, path)
		}
		return o.array.Encode, nil
	}
	if extension != ".png" && extension != ".jpg" && extension != ".jpeg" {
		return nil, fmt.Errorf("%s is an image, so %q must end in .png or .jpg", o.Param.Name, path)
	}
	return func() (_ []byte, err error) {
		var file bytes.Buffer
		if extension == ".png" {
			err = png.Encode(&file, o.picture)
		} else {
			err = jpeg.Encode(&file, o.picture, &jpeg.Options{Quality: 90})
		}
		return file.Bytes(), err
	}, nil
}

// Text gives an array's numbers, with a line for each run of its last dimension.
func (o *Operand) Text() []byte {
	var text []byte
	count, row := o.array.Data.Len(), 1
	if shape := o.array.Shape; len(shape) > 0 {
		row = shape[len(shape)-1]
	}
	for i := range count {
		separator := byte(' ')
		if (i+1)%row == 0 {
			separator = '\n'
		}
		text = append(o.appendNumber(text, i), separator)
	}
	return text
}

// MarshalJSON gives an array flat, beside its shape. NaN and the infinities, which JSON lacks, are strings.
func (o *Operand) MarshalJSON() ([]byte, error) {
	values := []byte{'['}
	for i := range o.array.Data.Len() {
		if i > 0 {
			values = append(values, ',')
		}
		if x := asFloat(element(*o.array, i)); math.IsNaN(x) || math.IsInf(x, 0) {
			values = strconv.AppendQuote(values, fmt.Sprint(x))
		} else {
			values = o.appendNumber(values, i)
		}
	}
	return json.Marshal(map[string]any{
		"Type":   o.array.Type.OpenCL,
		"Shape":  append([]int{}, o.array.Shape...),
		"Values": json.RawMessage(append(values, ']')),
	})
}

func (o *Operand) appendNumber(text []byte, i int) []byte {
	return fmt.Append(text, element(*o.array, i).Interface())
}
