package faulttest

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"
	"testing"
	"unsafe"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

// OpenCL's statuses.
const (
	outOfResources  = -5
	outOfHostMemory = -6
)

var long = flag.Bool("long", false, "run the sweeps and soaks at full length")

var handleKinds = [...]string{"sub-device", "context", "queue", "memory", "sampler", "program", "kernel", "event", "SVM"}

// control is faulty::Control, in a file that the driver maps too.
type control struct {
	calls, failAt, loseAt, status, hold, held, hang, misuses, heap atomic.Int64

	live   [len(handleKinds)]atomic.Int64
	failed [64]byte
}

// driver is set in child processes.
var driver *control

func TestMain(m *testing.M) {
	if process.IsChild() {
		file := must(os.OpenFile(os.Getenv("FAULTY_CONTROL"), os.O_RDWR, 0))
		shared := must(syscall.Mmap(int(file.Fd()), 0, int(unsafe.Sizeof(*driver)), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED))
		file.Close()
		driver = (*control)(unsafe.Pointer(&shared[0]))
		driver.status.Store(outOfResources)
	}
	m.Run()
}

// onDrivers runs the test in a process of its own on each of the named drivers of .ci/with-driver.
func onDrivers(t *testing.T, names []string, test func()) {
	if process.IsChild() {
		test()
		if n := driver.misuses.Load(); n != 0 {
			t.Errorf("%d handles were retained or released after their end", n)
		}
		return
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			shared := filepath.Join(dir, "control")
			must(0, os.WriteFile(shared, make([]byte, unsafe.Sizeof(*driver)), 0o600))
			process.Child{
				Wrapper: []string{"../../../.ci/with-driver", name},
				Env:     []string{"FAULTY_CONTROL=" + shared, "GOCL_CACHE=" + filepath.Join(dir, "cache"), "GOCL_DEVICE="},
				Args:    []string{fmt.Sprint("-long=", *long)},
			}.Run(t)
		})
	}
}

var (
	cpu       = []string{"faulty"}
	gpu       = []string{"played-gpu"}
	cpuAndGPU = []string{"faulty", "played-gpu"}
)

// failing runs f while the n-th OpenCL call from now fails. It returns that call's name, or "" if f made fewer.
func (c *control) failing(n int, f func()) string {
	at := c.calls.Load() + int64(n)
	clear(c.failed[:])
	c.failAt.Store(at)
	f()
	c.failAt.Store(0)
	return string(bytes.TrimRight(c.failed[:], "\x00"))
}

// handles counts the live handles of each kind that has any. One set of sub-devices is kept for good.
func (c *control) handles() map[string]int64 {
	counts := map[string]int64{}
	// What workers held has ended with them.
	if os.Getenv("GOCL_ISOLATE") == "1" && len(process.Children()) == 0 {
		for kind := range c.live {
			c.live[kind].Store(0)
		}
	}
	for kind, name := range handleKinds {
		if n := c.live[kind].Load(); n != 0 && (name != "sub-device" || n > int64(must(gocl.Devices())[0].ComputeUnits)) {
			counts[name] = n
		}
	}
	return counts
}

// checkNoHandles waits, since the library lets go of some handles on threads of its own. Events have no Close.
func checkNoHandles(t *testing.T, after string) {
	t.Helper()
	none := func() bool {
		if len(driver.handles()) != 0 {
			runtime.GC()
		}
		return len(driver.handles()) == 0
	}
	if !process.Eventually(none) {
		t.Fatalf("%s: leaked %v", after, driver.handles())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
