package algo

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/private"
)

// Each type costs a build for each kernel, so by default a few stand for all.
var allTypes = flag.Bool("all-types", false, "test every algorithm with every element type")

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func device() *gocl.Device { return must(defaultDevice()) }

// simulated is true on Oclgrind, which is a thousand times slower than a driver.
func simulated() bool { return stateOf(device()).shape.simulated }

// useShape has the device use other kernels than its own.
func useShape(s shape) {
	state := stateOf(device())
	if s != state.shape {
		state.shape, state.kernels = s, map[string]*gocl.Kernel{}
	}
}

// forShapes runs f with the device's own shape and with the portable ones. Those take a CPU long to build, so there
// they wait for -all-types, or for a mock GPU.
func forShapes(t *testing.T, f func(t *testing.T)) {
	info := device().Info()
	shapes := []shape{stateOf(device()).shape}
	defer useShape(shapes[0])
	if shapes[0].nvidia || *allTypes && shapes[0].serial() && info.MaxGroupSize >= groupShape.group {
		shapes = append(shapes, groupShape.fittedTo(&info, private.QuirksOf(device())))
	}
	if simulated() {
		shapes = append(shapes, serialShape.fittedTo(&info, private.QuirksOf(device())))
	}
	for _, s := range shapes {
		useShape(s)
		t.Run(fmt.Sprintf("%s,nvidia=%v", s.name, s.nvidia), f)
	}
}

// withType runs f unless the device lacks T, which TestNoDoublePrecision covers.
func withType[T Number](t *testing.T, f func(t *testing.T)) {
	if numberOf[T]() != numberOf[float64]() || device().Info().Double {
		t.Run(reflect.TypeFor[T]().String(), f)
	}
}

// lengths gives the edges of batches and tiles, primes, and some by chance.
func lengths() []int {
	if simulated() {
		return []int{0, 1, 67, 4099, 33013}
	}
	random := rand.New(rand.NewPCG(1, 1))
	return []int{0, 1, 2, 7, 31, 32, 33, 257, 1024, 4095, 4096, 8193, 16384, 16385, 65537,
		random.IntN(5000), random.IntN(100000), 300007}
}

// large is a prime length at which CPUs stream their stores and scans have several levels.
func large() int {
	if simulated() {
		return 16411
	}
	return 4200013
}

// randomBits gives numbers over the whole range of T. A fifth of them repeat, or are the special ones of a float.
func randomBits[T Number](n int) []T {
	random, typ := rand.New(rand.NewPCG(uint64(n), 2)), numberOf[T]()
	special := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), -math.NaN(), 1e-42, 5e-324}
	s := make([]T, n)
	for i := range s {
		bits := random.Uint64()
		switch rare := random.IntN(5) == 0; {
		case !typ.floating && rare:
			s[i] = T(bits%3) - 1
		case !typ.floating:
			s[i] = T(bits)
		case rare:
			s[i] = T(special[bits%uint64(len(special))])
		case typ.size == 4:
			s[i] = T(math.Float32frombits(uint32(bits)))
		default:
			s[i] = T(math.Float64frombits(bits))
		}
	}
	return s
}

// summable gives numbers whose sums do not depend on their order: any integers, and small whole floats.
func summable[T Number](n int) []T {
	if !numberOf[T]().floating {
		return randomBits[T](n)
	}
	s := make([]T, n)
	for i, x := range randomBits[int8](n) {
		s[i] = T(x % 4)
	}
	return s
}

func bufferOf[T Number](t *testing.T, s []T) *gocl.Buffer[T] {
	b := must(gocl.BufferOf(device(), s))
	t.Cleanup(func() { check(b.Close()) })
	return b
}

// arrayOf gives a copy of s: a buffer or a slice that starts off any alignment, by turns as lengths go.
func arrayOf[T Number](t *testing.T, s []T) Array[T] {
	if len(s)%3 == 1 {
		return Slice(append(make([]T, 1, 1+len(s)), s...)[1:])
	}
	return bufferOf(t, s)
}

func contents[T Number](t *testing.T, a Array[T]) []T {
	s := make([]T, a.Len())
	check(a.Read(t.Context(), s))
	return s
}

// identical tells the zeros apart, and takes any NaN for any other.
func identical[T Number](a, b T) bool {
	return a == b && math.Signbit(float64(a)) == math.Signbit(float64(b)) ||
		math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

func wantContents[T Number](t *testing.T, a Array[T], want []T) {
	t.Helper()
	got := contents(t, a)
	if len(got) != len(want) {
		t.Fatalf("got %d elements, want %d", len(got), len(want))
	}
	for i := range want {
		if !identical(got[i], want[i]) {
			t.Fatalf("element %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
}

func wantValue[T Number](t *testing.T, what string, n int, got, want T) {
	t.Helper()
	if !identical(got, want) {
		t.Errorf("%s of %d elements is %v, want %v", what, n, got, want)
	}
}
