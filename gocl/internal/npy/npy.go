// Package npy reads and writes NumPy's .npy files of integers, floats, complex numbers and bools.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gocl/gocl/gocl/internal/scalar"
)

const (
	magic   = "\x93NUMPY"
	maxDims = 64 // NumPy's own limit
)

var (
	descrField = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([<>|=]?)([^'"]*)['"]|\[)`)
	orderField = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeField = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,]*)\)`)

	errHeader = errors.New("the .npy header is damaged")
)

// The dtypes that a kernel sees as plain numbers of another.
var storedAs = map[string]struct {
	dtype   string
	meaning Meaning
}{"b1": {"u1", Bool}, "c8": {"f4", Complex}, "c16": {"f8", Complex}}

// Decode reads a file in either byte order and either index order. Bools become bytes.
func Decode(file []byte) (Array, error) {
	header, data, err := split(file)
	if err != nil {
		return Array{}, err
	}
	descr, order, dims := descrField.FindSubmatch(header), orderField.FindSubmatch(header), shapeField.FindSubmatch(header)
	if descr == nil || order == nil || dims == nil {
		return Array{}, errHeader
	}
	dtype := string(descr[2])
	stored, ok := storedAs[dtype]
	if !ok {
		stored.dtype = dtype
	}
	t, ok := scalar.Named(stored.dtype)
	if !ok || t.NumPy != stored.dtype {
		return Array{}, fmt.Errorf("the array holds %s; save it as integers, floats, complex numbers or bools", describe(dtype))
	}
	array := Array{Type: t, Meaning: stored.meaning}
	shape, count, err := parseShape(string(dims[1]))
	if err != nil {
		return Array{}, err
	}
	if size := array.parts() * int(t.Go.Size()); len(data)%size != 0 || len(data)/size != count {
		return Array{}, fmt.Errorf("the header announces %d values of %d bytes, but %d bytes follow", count, size, len(data))
	}

	var byteOrder binary.ByteOrder = binary.LittleEndian
	if string(descr[1]) == ">" {
		byteOrder = binary.BigEndian
	}
	if array.Shape, array.Data = shape, t.Make(count*array.parts()); array.Meaning == Complex {
		array.Shape = append(array.Shape, 2)
	}
	if _, err := binary.Decode(data, byteOrder, array.Data.Interface()); err != nil {
		return Array{}, err
	}
	if string(order[1]) == "True" {
		array.Data = fromColumnMajor(array)
	}
	return array, nil
}

func split(file []byte) (header, data []byte, err error) {
	rest, ok := bytes.CutPrefix(file, []byte(magic))
	if !ok || len(rest) < 6 {
		return nil, nil, errors.New("not a .npy file: write it with numpy.save")
	}
	var length uint32
	switch version := rest[0]; version {
	case 1:
		length, rest = uint32(binary.LittleEndian.Uint16(rest[2:])), rest[4:]
	case 2, 3:
		length, rest = binary.LittleEndian.Uint32(rest[2:]), rest[6:]
	default:
		return nil, nil, fmt.Errorf("version %d of the .npy format is not supported", version)
	}
	if uint64(length) > uint64(len(rest)) {
		return nil, nil, errHeader
	}
	return rest[:length], rest[length:], nil
}

func describe(dtype string) string {
	if dtype == "" {
		return "records"
	}
	return fmt.Sprintf("dtype %.20q", dtype)
}

func parseShape(text string) (shape []int, count int, err error) {
	count = 1
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		dim, err := strconv.Atoi(field)
		if err != nil || len(shape) == maxDims || dim > 0 && count > math.MaxInt/dim {
			return nil, 0, errHeader
		}
		shape, count = append(shape, dim), count*dim
	}
	return shape, count, nil
}

func fromColumnMajor(a Array) reflect.Value {
	rows, parts := a.Type.Make(a.Data.Len()), a.parts()
	for i := range a.Values() {
		from, rest := 0, i
		for _, dim := range slices.Backward(a.ValueShape()) {
			from, rest = from*dim+rest%dim, rest/dim
		}
		for part := range parts {
			rows.Index(i*parts + part).Set(a.Data.Index(from*parts + part))
		}
	}
	return rows
}

// Encode gives a file that numpy.load reads.
func (a Array) Encode() ([]byte, error) {
	dims := strings.ReplaceAll(strings.Trim(fmt.Sprint(a.ValueShape()), "[]"), " ", ", ")
	if len(a.ValueShape()) == 1 {
		dims += ","
	}
	descr, data := "<"+a.Type.NumPy, a.Data.Interface()
	switch size := a.Type.Go.Size(); {
	case a.Meaning == Bool:
		bools := make([]bool, a.Values())
		for i := range bools {
			bools[i] = a.IsTrue(i)
		}
		descr, data = "|b1", bools
	case a.Meaning == Complex:
		descr = fmt.Sprint("<c", 2*size)
	case size == 1:
		descr = "|" + a.Type.NumPy
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descr, dims)
	const prefix, alignment = magic + "\x01\x00", 64
	header += strings.Repeat(" ", alignment-1-(len(prefix)+2+len(header))%alignment) + "\n"

	file := binary.LittleEndian.AppendUint16([]byte(prefix), uint16(len(header)))
	return binary.Append(append(file, header...), binary.LittleEndian, data)
}
