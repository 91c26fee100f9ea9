package algo

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func plainPhilox(c [4]uint32, seed uint64) [4]uint32 {
	k0, k1 := uint32(seed), uint32(seed>>32)
	for range 10 {
		hi0, lo0 := bits.Mul32(0xD2511F53, c[0])
		hi1, lo1 := bits.Mul32(0xCD9E8D57, c[2])
		c = [4]uint32{hi1 ^ c[1] ^ k0, lo1, hi0 ^ c[3] ^ k1, lo0}
		k0, k1 = k0+0x9E3779B9, k1+0xBB67AE85
	}
	return c
}

// plainBits gives element i of a stream whose elements have the given size.
func plainBits(seed uint64, i, size int) uint64 {
	counter := uint64(i * size / 16)
	w := plainPhilox([4]uint32{uint32(counter), uint32(counter >> 32)}, seed)
	half := i * size % 16 / 8 * 2
	return (uint64(w[half+1])<<32 | uint64(w[half])) >> (i * size % 8 * 8) & (1<<(8*size) - 1)
}

func plainUnit(bits uint64, size int) float64 {
	if size == 4 {
		return float64(uint32(bits)>>8) / (1 << 24)
	}
	return float64(bits>>11) / (1 << 53)
}

// The known answers are those published with Random123.
func TestPhiloxKnownAnswers(t *testing.T) {
	source := kernelFiles("philox") + `kernel void answer(global uint* io, ulong seed) {
		uint words[4] = {io[0], io[1], io[2], io[3]};
		philox(words, seed);
		vstore4(vload4(0, words), 0, io);
	}`
	kernel := must(must(device().Build(t.Context(), source)).Kernel("answer"))
	for _, known := range []struct {
		counter, want [4]uint32
		seed          uint64
	}{
		{want: [4]uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
		{[4]uint32{1<<32 - 1, 1<<32 - 1, 1<<32 - 1, 1<<32 - 1},
			[4]uint32{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}, 1<<64 - 1},
		{[4]uint32{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
			[4]uint32{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}, 0x299f31d0a4093822},
	} {
		got := slices.Clone(known.counter[:])
		check(kernel.Run(t.Context(), gocl.Task(), got, known.seed))
		if plain := plainPhilox(known.counter, known.seed); [4]uint32(got) != known.want || plain != known.want {
			t.Errorf("the device gives %x and Go %x, want %x", got, plain, known.want)
		}
	}
}

func testUniform[T Number](t *testing.T) {
	typ := numberOf[T]()
	for _, n := range lengths() {
		seed, want := uint64(n)*0x9E3779B97F4A7C15, make([]T, n)
		for i := range want {
			bits := plainBits(seed, i, typ.size)
			if want[i] = T(bits); typ.floating {
				want[i] = T(plainUnit(bits, typ.size))
			}
		}
		dst := arrayOf(t, make([]T, n))
		check(Uniform(t.Context(), dst, seed))
		wantContents(t, dst, want)
	}
}

func TestUniform(t *testing.T) {
	forShapes(t, testUniform[float32])
	testUniform[uint8](t)
}

// testNormal checks the values against package math, and their last bits against the checksum of every device.
func testNormal[T Float](tolerance float64, checksum uint32) func(*testing.T) {
	return func(t *testing.T) {
		const seed = 2024
		size, got := numberOf[T]().size, make([]T, 10007)
		check(Normal(t.Context(), Slice(got), seed))
		var sum, squares float64
		for i, x := range got {
			u := plainUnit(plainBits(seed, i&^1, size), size)
			u += map[int]float64{4: 0x1p-24, 8: 0x1p-53}[size]
			turn := float64(plainBits(seed, i|1, size)) / math.Exp2(float64(8*size))
			want := math.Sqrt(-2*math.Log(u)) * math.Cos(2*math.Pi*turn-math.Pi/4-float64(i%2)*math.Pi/2)
			if math.Abs(float64(x)-want) > tolerance {
				t.Fatalf("element %d is %v, want %v", i, x, want)
			}
			sum, squares = sum+float64(x), squares+float64(x*x)
		}
		if n := float64(len(got)); math.Abs(sum/n) > 0.04 || math.Abs(squares/n-1) > 0.06 {
			t.Errorf("mean %v, variance %v", sum/n, squares/n)
		}
		if sum := crc32.ChecksumIEEE(must(binary.Append(nil, binary.LittleEndian, got))); sum != checksum {
			t.Errorf("checksum %#x, want %#x", sum, checksum)
		}
	}
}

func TestNormal(t *testing.T) {
	forShapes(t, testNormal[float32](2e-6, 0x5feb147d))
	withType[float64](t, testNormal[float64](1e-14, 0xcc57e1b6))
}
