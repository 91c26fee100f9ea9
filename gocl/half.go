package gocl

import "math"

// Half is an IEEE 754 binary16 number, as OpenCL's half.
type Half uint16

// HalfOf rounds f to the nearest Half, ties to even.
func HalfOf(f float32) Half {
	bits := math.Float32bits(f)
	sign, magnitude := Half(bits>>16&0x8000), bits&0x7fffffff
	switch {
	case magnitude > 0x7f800000:
		return sign | 0x7e00 | Half(magnitude>>13&0x1ff)
	case magnitude >= 0x47800000: // 65536
		return sign | 0x7c00
	case magnitude < 0x38800000: // below 2^-14, where halves are multiples of 2^-24
		return sign | Half(math.RoundToEven(float64(math.Float32frombits(magnitude))*0x1p24))
	}
	const rebias = (127 - 15) << 23
	return sign | Half((magnitude-rebias+0xfff+magnitude>>13&1)>>13)
}

// Float32 gives h exactly.
func (h Half) Float32() float32 {
	sign, rest := uint32(h&0x8000)<<16, uint32(h&0x7fff)<<13
	if h&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	return math.Float32frombits(sign|rest) * 0x1p112
}
