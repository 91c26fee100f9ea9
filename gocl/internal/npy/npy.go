// Package npy reads and writes NumPy's .npy files of integers and floats.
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

// Array is an n-dimensional array.
type Array struct {
	Type  *scalar.Type
	Shape []int
	Data  reflect.Value // a slice of Type.Go, with the last index changing fastest
}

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

// Decode reads a file in either byte order and either index order. Booleans become bytes.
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
	if dtype == "b1" {
		dtype = "u1"
	}
	t, ok := scalar.Named(dtype)
	if !ok || t.NumPy != dtype {
		return Array{}, fmt.Errorf("the array holds %s; save it as plain integers or floats", describe(dtype))
	}
	shape, count, err := parseShape(string(dims[1]))
	if err != nil {
		return Array{}, err
	}
	if size := int(t.Go.Size()); len(data)%size != 0 || len(data)/size != count {
		return Array{}, fmt.Errorf("the header announces %d values of %d bytes, but %d bytes follow", count, size, len(data))
	}

	var byteOrder binary.ByteOrder = binary.LittleEndian
	if string(descr[1]) == ">" {
		byteOrder = binary.BigEndian
	}
	array := Array{t, shape, t.Make(count)}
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
	rows := a.Type.Make(a.Data.Len())
	for i := range rows.Len() {
		from, rest := 0, i
		for _, dim := range slices.Backward(a.Shape) {
			from, rest = from*dim+rest%dim, rest/dim
		}
		rows.Index(i).Set(a.Data.Index(from))
	}
	return rows
}

// Encode gives a file that numpy.load reads.
func (a Array) Encode() ([]byte, error) {
	dims := strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Shape), "[]"), " ", ", ")
	if len(a.Shape) == 1 {
		dims += ","
	}
	byteOrder := "<"
	if a.Type.Go.Size() == 1 {
		byteOrder = "|"
	}
	header := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': False, 'shape': (%s), }", byteOrder, a.Type.NumPy, dims)
	const prefix, alignment = magic + "\x01\x00", 64
	header += strings.Repeat(" ", alignment-1-(len(prefix)+2+len(header))%alignment) + "\n"

	file := binary.LittleEndian.AppendUint16([]byte(prefix), uint16(len(header)))
	return binary.Append(append(file, header...), binary.LittleEndian, a.Data.Interface())
}
