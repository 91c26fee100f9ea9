package hosttest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

func TestTheCompilerPrintsNothing(t *testing.T) {
	if !process.IsChild() {
		// Oclgrind, when asked to check calls, reports each one that fails.
		command := process.Child{Env: []string{"OCLGRIND_CHECK_API=0"}}.Command(t)
		var stderr strings.Builder
		command.Stderr = &stderr
		if out, err := command.Output(); err != nil || stderr.Len() > 0 {
			t.Errorf("%v\n%s\nOn stderr:\n%s", err, out, &stderr)
		}
		return
	}
	device := must(gocl.Open())
	for _, broken := range []string{"kernel void k(global int* x) { *x = nothing; }", `#include "nothing.h"`} {
		if _, err := device.Build(t.Context(), broken); !errors.As(err, new(*gocl.BuildError)) {
			t.Errorf("%s gave %v", broken, err)
		}
	}
	// The process id keeps these out of the driver's own cache.
	for _, kernel := range []string{"kernel void k(global int* x) { *x = PID; }", "kernel void bare() { PID; }"} {
		must(device.Build(t.Context(), "#warning careful\n"+kernel, gocl.Define("PID", os.Getpid())))
	}
}

func TestAKernelsPrintfReachesAPipe(t *testing.T) {
	if !process.IsChild() {
		out := process.Child{}.Run(t)
		for _, line := range []string{"call 1 prints\nit returned", "call 2 prints\nit returned", "call 3 prints\nit returned"} {
			if !strings.Contains(out, line) {
				t.Errorf("%q is missing from:\n%s", line, out)
			}
		}
		return
	}
	device := must(gocl.Open())
	k := must(device.BuildKernel(t.Context(), `kernel void k(int n) { printf("call %d prints\n", n); }`, "k"))
	must(0, k.Run(context.Background(), gocl.Task(), 1))
	fmt.Println("it returned")
	must(0, k.Run(t.Context(), gocl.Task(), 2))
	fmt.Println("it returned")
	must(0, must(device.NewQueue()).Submit(k.Call(gocl.Task(), 3)).Wait(t.Context()))
	fmt.Println("it returned")
}

func TestAMissingLinkerIsAnError(t *testing.T) {
	t.Setenv("GOCL_ISOLATE", "0")
	if !process.IsChild() {
		process.Child{}.Run(t)
		return
	}
	device, divide := open(t, "divide")
	if device.Info().Name == "Played GPU" {
		return // gocl cannot know that PoCL's CPU device is behind it
	}
	t.Setenv("PATH", t.TempDir())
	_, buildErr := device.Build(t.Context(), source, gocl.Define("PID", os.Getpid()))
	for _, err := range []error{buildErr, divide.Run(t.Context(), gocl.Over(13).Group(13), make([]int32, 13), 1, make([]int32, 13))} {
		if needsLinker := isPoCLOnCPU(device); needsLinker != errors.Is(err, gocl.ErrUnsupported) || needsLinker != (err != nil) {
			t.Errorf("got %v", err)
		}
	}
}

func isPoCLOnCPU(device *gocl.Device) bool {
	return device.Info().PlatformName == "Portable Computing Language" && device.Info().Type == gocl.CPU
}

func TestOclgrindQuotesTheLineAtFault(t *testing.T) {
	if !process.IsChild() {
		if must(gocl.Open()).Info().PlatformName != "Oclgrind" {
			return // the kernels would corrupt the process
		}
		child := process.Child{Env: []string{"GOCL_CACHE=" + t.TempDir()}}
		child.Run(t) // the next finds its programs in the cache
		out := strings.Join(strings.Fields(child.Run(t)), " ")
		for _, report := range []string{`line 2 \(column 10\) of \S*<source>: out\[100\] = N;`, `line 3 \(column 10\) of \S*a.h: a.h: out\[200\] = 2;`} {
			if !regexp.MustCompile(report).MatchString(out) {
				t.Errorf("nothing matches %s in:\n%s", report, out)
			}
		}
		return
	}
	device := must(gocl.Open())
	files := fstest.MapFS{
		"m.cl": {Data: []byte("#include \"a.h\"\nkernel void k(global int* out) { /* calls it */\nf(out); }")},
		"a.h":  {Data: []byte("\nvoid f(global int* out) {\nout[200] = 2;\n}")},
	}
	for _, program := range []*gocl.Program{
		must(device.Build(t.Context(), "kernel void k(global int* out) {\nout[100] = N;\n}", gocl.Define("N", 1))),
		must(device.BuildFS(t.Context(), files, "m.cl")),
	} {
		must(0, must(program.Kernel("k")).Run(t.Context(), gocl.Task(), []int32{0}))
	}
}

// useUpMappings leaves the process only so many more memory mappings, until the function is called.
func useUpMappings(spare int) (release func()) {
	var limit int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/sys/vm/max_map_count"))), &limit))
	page := os.Getpagesize()
	wanted := limit - spare - strings.Count(string(must(os.ReadFile("/proc/self/maps"))), "\n")
	pages := must(syscall.Mmap(-1, 0, wanted*page, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON))
	// Neighbours with different rights cannot merge.
	for i := 0; i < wanted; i += 2 {
		must(0, syscall.Mprotect(pages[i*page:][:page], syscall.PROT_READ))
	}
	return func() { must(0, syscall.Munmap(pages)) }
}

func TestANewKernelIsRefusedBeforeMappingsRunOut(t *testing.T) {
	t.Setenv("GOCL_ISOLATE", "0")
	if !process.IsChild() {
		process.Child{}.Run(t)
		return
	}
	device, divide := open(t, "divide")
	neverUnloads := isPoCLOnCPU(device) && regexp.MustCompile(`^[1-6]\.`).MatchString(device.Info().DriverVersion)
	release := useUpMappings(2000)
	err := divide.Run(t.Context(), gocl.Over(4), make([]int32, 4), 1, make([]int32, 4))
	if neverUnloads != errors.Is(err, gocl.ErrOutOfMemory) || neverUnloads != strings.Contains(fmt.Sprint(err), "vm.max_map_count") {
		t.Errorf("got %v", err)
	}
	release()
	checkDivide(t, divide)
}
