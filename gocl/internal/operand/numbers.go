package operand

import (
	"errors"
	"fmt"
	"math"
	"reflect"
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
	list := npy.Array{Type: t, Shape: []int{len(words)}, Data: t.Make(len(words))}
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

var errNotANumber = errors.New("is not a number")

func parseNumber(word string) (any, error) {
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
	to := npy.Array{Type: t, Shape: from.Shape, Data: t.Make(from.Data.Len())}
	for i := range to.Data.Len() {
		if err := assign(to.Data.Index(i), element(from, i), t); err != nil {
			return npy.Array{}, fmt.Errorf("element %d: %w", i, err)
		}
	}
	return to, nil
}

// element gives a value whose kind tells what it holds, which that of a Half does not.
func element(a npy.Array, i int) reflect.Value {
	if a.Type == scalar.Half {
		return reflect.ValueOf(gocl.Half(a.Data.Index(i).Uint()).Float32())
	}
	return a.Data.Index(i)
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
