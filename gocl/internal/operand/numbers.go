package operand

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/npy"
	"github.com/gocl/gocl/gocl/internal/scalar"
)

// parseList reads "1,2,3". It also takes blanks between the numbers, so that printed results can be fed back.
func parseList(text string, t *scalar.Type) (npy.Array, error) {
	var words []string
	for item := range strings.SplitSeq(text, ",") {
		fields := strings.Fields(item)
		if len(fields) == 0 {
			return npy.Array{}, fmt.Errorf("a number is missing in %.40q", text)
		}
		words = append(words, fields...)
	}
	list := npy.Array{Type: t, Shape: []int{len(words)}}
	switch {
	case slices.ContainsFunc(words, isImaginary):
		return parseComplexList(words, t)
	case slices.Contains(words, "true") || slices.Contains(words, "false"):
		list.Meaning = npy.Bool
	}
	list.Data = t.Make(len(words))
	for i, word := range words {
		number, err := parseNumber(word)
		if err != nil {
			return npy.Array{}, err
		}
		if err := assign(list.Data.Index(i), reflect.ValueOf(number), t); err != nil {
			return npy.Array{}, err
		}
	}
	return list, nil
}

// isImaginary knows Python's 2j as well as Go's 2i.
func isImaginary(word string) bool {
	return strings.HasSuffix(word, "i") || strings.HasSuffix(word, "j")
}

func parseComplexList(words []string, t *scalar.Type) (npy.Array, error) {
	var parts []float64
	for _, word := range words {
		value, err := strconv.ParseComplex(strings.ReplaceAll(word, "j", "i"), 128)
		if err != nil {
			return npy.Array{}, fmt.Errorf("%.60q %w", word, errNotANumber)
		}
		parts = append(parts, real(value), imag(value))
	}
	double, _ := scalar.Named("double")
	return convert(npy.Array{Type: double, Shape: []int{len(words), 2}, Data: reflect.ValueOf(parts), Meaning: npy.Complex}, t)
}

var errNotANumber = errors.New("is not a number")

func parseNumber(word string) (any, error) {
	if n, ok := map[string]int64{"false": 0, "true": 1}[word]; ok {
		return n, nil
	}
	base := 10 // a leading zero does not mean octal
	if strings.Contains(strings.ToLower(word), "0x") {
		base = 0
	}
	if n, err := strconv.ParseInt(word, base, 64); err == nil {
		return n, nil
	}
	if n, err := strconv.ParseUint(word, base, 64); err == nil {
		return n, nil
	}
	if x, err := strconv.ParseFloat(word, 64); err == nil {
		return x, nil
	}
	return nil, fmt.Errorf("%.60q %w", word, errNotANumber)
}

// convert changes an array's element type. NumPy makes float64 and int64 unless told otherwise.
func convert(from npy.Array, t *scalar.Type) (npy.Array, error) {
	if from.Type == t {
		return from, nil
	}
	if from.Meaning == npy.Complex && !npy.HasComplex(t) && t != scalar.Half {
		return npy.Array{}, fmt.Errorf("the numbers are complex, and %s takes only integers; they suit float2 or double2", t.OpenCL)
	}
	to := npy.Array{Type: t, Shape: from.Shape, Data: t.Make(from.Data.Len()), Meaning: from.Meaning}
	for i := range to.Data.Len() {
		if err := assign(to.Data.Index(i), from.At(i), t); err != nil {
			return npy.Array{}, fmt.Errorf("element %d: %w", i, err)
		}
	}
	return to, nil
}

// assign rounds a number to a float type, or stores an integer exactly. A float never becomes an integer.
func assign(to, from reflect.Value, t *scalar.Type) error {
	x := asFloat(from)
	var fits bool
	switch {
	case t == scalar.Half:
		half := gocl.HalfOf(float32(x))
		to.SetUint(uint64(half))
		fits = math.IsInf(float64(half.Float32()), 0) == math.IsInf(x, 0)
	case to.CanFloat():
		to.SetFloat(x)
		fits = math.IsInf(to.Float(), 0) == math.IsInf(x, 0)
	case from.CanFloat():
		return fmt.Errorf("%v is a float, and %s takes only integers", from, t.OpenCL)
	default:
		to.Set(from.Convert(t.Go))
		fits = to.Convert(from.Type()).Equal(from) && (asFloat(to) < 0) == (x < 0)
	}
	if !fits {
		return fmt.Errorf("%v does not fit in %s", from, t.OpenCL)
	}
	return nil
}

func asFloat(v reflect.Value) float64 {
	switch {
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	}
	return v.Float()
}

// ParseDims reads a size such as "1024" or "640x480".
func ParseDims(text string) ([]int, error) {
	var dims []int
	for word := range strings.SplitSeq(text, "x") {
		dim, err := strconv.Atoi(word)
		if err != nil || dim < 1 || len(dims) == 3 {
			return nil, fmt.Errorf("%.40q is not a size such as 1024, 640x480 or 64x64x64", text)
		}
		dims = append(dims, dim)
	}
	return dims, nil
}
