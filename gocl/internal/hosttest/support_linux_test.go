package hosttest

import (
	"os"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

const source = `
kernel void divide(global const int* a, int b, global int* out) {
  out[get_global_id(0)] = a[get_global_id(0)] / b;
}
kernel void churn(global uint* state, uint rounds) {
  uint x = *state;
  for (uint i = 0; i < rounds; i++) x = (x ^ x >> 7) * 2654435761u + i;
  *state = x;
}`

// TestMain keeps the tests, and their child processes, out of the user's cache.
func TestMain(m *testing.M) {
	if !process.IsChild() {
		os.Setenv("GOCL_CACHE", "off")
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open builds source on a device that is closed when the test ends.
func open(t *testing.T, name string) (*gocl.Device, *gocl.Kernel) {
	device := must(gocl.Open())
	t.Cleanup(func() { device.Close() })
	return device, must(must(device.Build(t.Context(), source)).Kernel(name))
}

func checkDivide(t *testing.T, divide *gocl.Kernel) {
	t.Helper()
	got := make([]int32, 4)
	err := divide.Run(t.Context(), gocl.Over(4), []int32{3, 6, 9, -12}, 3, got)
	if want := []int32{1, 2, 3, -4}; err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %v, %v; want %v", got, err, want)
	}
}
