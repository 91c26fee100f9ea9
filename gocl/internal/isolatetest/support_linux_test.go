package isolatetest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

const source = `
kernel void add(global int* x, int k) { x[get_global_id(0)] += k; }
kernel void twice(global const int* x, global int* y) { y[get_global_id(0)] = 2 * x[get_global_id(0)]; }
kernel void poke(global int* x, long at) { x[0] = -1; ((volatile global int*)x)[at] = 1; }
kernel void spin(volatile global int* x) { while (*x == 0); }`

// wild is an index that no allocation reaches.
const wild = 1 << 44

var ctx = context.Background()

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

type rig struct {
	*gocl.Device
	add, twice, poke, spin *gocl.Kernel
}

func open(t *testing.T, opts ...gocl.Option) rig {
	device := must(gocl.Open(append(opts, gocl.Isolated())...))
	program := must(device.Build(ctx, source))
	defer program.Close()
	r := rig{device, must(program.Kernel("add")), must(program.Kernel("twice")), must(program.Kernel("poke")), must(program.Kernel("spin"))}
	t.Cleanup(r.close)
	must(0, r.poke.Run(ctx, gocl.Task(), []int32{0}, 0)) // a kernel that has worked is never refused
	return r
}

func (r rig) close() {
	must(0, errors.Join(r.add.Close(), r.twice.Close(), r.poke.Close(), r.spin.Close(), r.Close()))
}

func (r rig) crash() error { return r.poke.Run(ctx, gocl.Task(), []int32{0}, wild) }

func ramp(start int32, n int) []int32 {
	s := make([]int32, n)
	for i := range s {
		s[i] = start + int32(i)
	}
	return s
}

func checkRamp(s []int32, start int32) error {
	for i, v := range s {
		if v != start+int32(i) {
			return fmt.Errorf("element %d of %d is %d, want %d", i, len(s), v, start+int32(i))
		}
	}
	return nil
}

func (r rig) wantWorking(t *testing.T) {
	t.Helper()
	x := ramp(0, 64)
	if err := errors.Join(r.add.Run(ctx, gocl.Over(len(x)), x, 7), checkRamp(x, 7)); err != nil {
		t.Fatal(err)
	}
}

func wantLost(t *testing.T, err error, parts ...string) {
	t.Helper()
	if !errors.Is(err, gocl.ErrDeviceLost) {
		t.Fatalf("got %v, want a lost device", err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q does not say %q", err, part)
		}
	}
}

var workers = process.Children

// killWorkers reports whether there was one.
func killWorkers() (found bool) {
	for _, pid := range workers() {
		found = syscall.Kill(pid, syscall.SIGKILL) == nil || found
	}
	return found
}

// inChild runs the test in a process that has opened no device. It reports whether this is that process.
func inChild(t *testing.T, env ...string) bool {
	if !process.IsChild() {
		process.Child{Env: env}.Run(t)
	}
	return process.IsChild()
}
