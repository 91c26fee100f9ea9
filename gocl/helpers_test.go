package gocl_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/gocl/gocl/gocl"
)

var ctx = context.Background()

var sharedDevice = sync.OnceValues(func() (*gocl.Device, error) { return gocl.Open() })

// device gives the device that all tests share.
func device(t testing.TB) *gocl.Device {
	t.Helper()
	d, err := sharedDevice()
	mustDo(t, err)
	return d
}

// ownDevice opens a device whose figures and budget are the test's alone.
func ownDevice(t testing.TB, opts ...gocl.Option) *gocl.Device {
	t.Helper()
	d, err := gocl.Open(append([]gocl.Option{gocl.WithoutCache()}, opts...)...)
	mustDo(t, err)
	t.Cleanup(func() { mustDo(t, d.Close()) })
	return d
}

// pools is false for the simulator, which finds overruns only in memory of the exact size.
func pools(d *gocl.Device) bool { return d.Info().PlatformName != "Oclgrind" }

func kernel(t testing.TB, source, name string) *gocl.Kernel {
	t.Helper()
	return kernelOn(t, device(t), source, name)
}

func kernelOn(t testing.TB, d *gocl.Device, source, name string, opts ...gocl.BuildOption) *gocl.Kernel {
	t.Helper()
	k, err := d.BuildKernel(ctx, source, name, opts...)
	mustDo(t, err)
	return k
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func mustDo(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }

// wantError checks that the error's message holds each of the parts.
func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func wantKind(t testing.TB, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Errorf("got error %v, want %v", err, kind)
	}
}

func wantSame[T comparable](t testing.TB, got, want []T) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d elements, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("element %d of %d is %v, want %v", i, len(got), got[i], want[i])
		}
	}
}

// random gives n small whole numbers, on which float arithmetic is exact.
func random(n int) []float32 {
	source := rand.New(rand.NewPCG(1, uint64(n)))
	return tabulate(n, func(int) float32 { return float32(source.IntN(2000) - 1000) })
}

func tabulate[T any](n int, f func(int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}

func squaresOf(s []float32) []float32 {
	return tabulate(len(s), func(i int) float32 { return s[i] * s[i] })
}

func contents[T any](t testing.TB, b *gocl.Buffer[T]) []T {
	t.Helper()
	s := make([]T, b.Len())
	mustDo(t, b.Read(ctx, s))
	return s
}

// routeSizes are lengths that between them take each route to the device: copied, wrapped and staged.
var routeSizes = []int{5, 70_001}

// common holds the kernels that many tests use, since each program costs a compilation.
const common = `
kernel void square(global const float* in, global float* out) {
	size_t i = get_global_id(0);
	out[i] = in[i] * in[i];
}
kernel void increment(global float* values) { values[get_global_id(0)] += 1; }
kernel void scribble(global float* in, global float* out) {
	size_t i = get_global_id(0);
	if (i % 2) out[i] = in[i];
	in[i] = -1;
}
// Takes time in proportion to *rounds, and then sets its element.
kernel void dawdle(global const uint* rounds, global uint* out) {
	uint x = get_global_id(0);
	for (uint i = *rounds; i > 0; i--) x = x * x + i;
	out[get_global_id(0)] = x | 1;
}`
