package conformance

import (
	"bytes"
	"encoding/binary"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/gocl/gocl/gocl"
	numeric "github.com/gocl/gocl/gocl/internal/scalar"
)

// A scalar is one of OpenCL's number types.
type scalar struct{ *numeric.Type }

// scalarNamed holds nil for an unknown name.
func scalarNamed(name string) scalar {
	t, _ := numeric.Named(name)
	return scalar{t}
}

func (s scalar) size() int { return int(s.Go.Size()) }

func (s scalar) isFloat() bool { return s.Type == numeric.Half || reflect.Zero(s.Go).CanFloat() }

// encode writes a number as C would read and convert it, so that integers wrap.
func (s scalar) encode(dst []byte, text string) error {
	var value any
	digits, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	if s.isFloat() {
		if lower := strings.ToLower(digits); strings.HasPrefix(lower, "0x") && !strings.Contains(lower, "p") {
			digits += "p0"
		}
		number, err := strconv.ParseFloat(digits, 64)
		if err != nil && !math.IsInf(number, 0) {
			return err
		}
		if negative {
			number = math.Copysign(number, -1)
		}
		if value = number; s.size() == 2 {
			if size := math.Abs(number); size > 1<<16 && size < 1<<17 {
				number = math.NaN() // piglit's filler, 0xdeadp1, overflows into one
			}
			value = gocl.HalfOf(float32(number))
		}
	} else {
		number, err := strconv.ParseUint(digits, 0, 64)
		if err != nil {
			return err
		}
		if value = number; negative {
			value = -number
		}
	}
	_, err := binary.Encode(dst, binary.NativeEndian, reflect.ValueOf(value).Convert(s.Go).Interface())
	return err
}

func (s scalar) decode(data []byte) any {
	value := reflect.New(s.Go)
	_, _ = binary.Decode(data, binary.NativeEndian, value.Interface()) // fails only on short data
	if half, ok := reflect.TypeAssert[gocl.Half](value.Elem()); ok {
		return half.Float32()
	}
	return value.Elem().Interface()
}

// near judges as piglit's runner does, and its tables rely on that: anything may stand for a NaN, and an
// infinity's ulp is infinite.
func (s scalar) near(got, want []byte, tolerance float64, inULPs bool) bool {
	if bytes.Equal(got, want) || !s.isFloat() && tolerance == 0 {
		return bytes.Equal(got, want)
	}
	asFloat := func(data []byte) float64 {
		return reflect.ValueOf(s.decode(data)).Convert(reflect.TypeFor[float64]()).Float()
	}
	expected := asFloat(want)
	if inULPs && tolerance > 0 {
		fractionBits := map[int]int{2: 10, 4: 23, 8: 52}[s.size()]
		tolerance *= math.Ldexp(math.Abs(expected), -fractionBits)
	}
	return math.IsNaN(expected) || math.Abs(asFloat(got)-expected) <= tolerance
}
