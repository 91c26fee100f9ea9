package process

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Usage is what the process holds now.
type Usage struct {
	Threads, Files int
	Resident       int64 // bytes
}

// Measure reads the process's usage.
func Measure(t *testing.T) Usage {
	t.Helper()
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Fatal(err)
	}
	var size, resident int64
	if _, err := fmt.Sscan(string(statm), &size, &resident); err != nil {
		t.Fatal(err)
	}
	return Usage{len(list(t, "/proc/self/task")), len(list(t, "/proc/self/fd")), resident * int64(os.Getpagesize())}
}

// Children lists the process's children, dead ones too.
func Children() (pids []int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is valid
	for _, path := range stats {
		stat, _ := os.ReadFile(path) // it may have ended
		var pid, parent int
		var state string
		_, _ = fmt.Sscan(filepath.Base(filepath.Dir(path))+string(stat[bytes.LastIndexByte(stat, ')')+1:]), &pid, &state, &parent)
		if parent == os.Getpid() {
			pids = append(pids, pid)
		}
	}
	return pids
}

// ThreadTimes returns the CPU time that each thread has had, by its id. Those that have ended count as one.
func ThreadTimes(t *testing.T) map[string]time.Duration {
	t.Helper()
	times := map[string]time.Duration{"ended": cpuTime(t, "/proc/self")}
	for _, thread := range list(t, "/proc/self/task") {
		times[thread.Name()] = cpuTime(t, filepath.Join("/proc/self/task", thread.Name()))
		times["ended"] -= times[thread.Name()]
	}
	return times
}

func cpuTime(t *testing.T, dir string) time.Duration {
	t.Helper()
	const tick = 10 * time.Millisecond // USER_HZ
	stat, err := os.ReadFile(filepath.Join(dir, "stat"))
	if err != nil {
		return 0 // it has ended
	}
	// The thread's name may hold spaces, so fields count from its closing parenthesis.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	var user, system int64
	if _, err := fmt.Sscan(fields[11]+" "+fields[12], &user, &system); err != nil {
		t.Fatal(err)
	}
	return time.Duration(user+system) * tick
}

func list(t *testing.T, dir string) []os.DirEntry {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}
