package hosttest

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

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
	var rejected *gocl.BuildError
	if _, err := device.Build(t.Context(), "kernel void k(global int* x) { *x = nothing; }"); !errors.As(err, &rejected) {
		t.Errorf("a broken source gave %v", err)
	}
	// The process id keeps these out of the driver's own cache.
	for _, kernel := range []string{"kernel void k(global int* x) { *x = PID; }", "kernel void bare() { PID; }"} {
		must(device.Build(t.Context(), "#warning careful\n"+kernel, gocl.Define("PID", os.Getpid())))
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
	if !process.IsChild() {
		process.Child{}.Run(t)
		return
	}
	device, divide := open(t, "divide")
	info := device.Info()
	neverUnloads := info.PlatformName == "Portable Computing Language" && info.Type == gocl.CPU &&
		regexp.MustCompile(`^[1-6]\.`).MatchString(info.DriverVersion)
	release := useUpMappings(2000)
	err := divide.Run(t.Context(), gocl.Over(4), make([]int32, 4), 1, make([]int32, 4))
	if neverUnloads != errors.Is(err, gocl.ErrOutOfMemory) || neverUnloads != strings.Contains(fmt.Sprint(err), "vm.max_map_count") {
		t.Errorf("got %v", err)
	}
	release()
	checkDivide(t, divide)
}
