package hosttest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

var notified = []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGUSR1}

func TestSignalsStayWithTheHost(t *testing.T) {
	if !process.IsChild() {
		// With an empty cache the driver's compiler really runs, and takes handlers as it does.
		process.Child{Env: []string{"POCL_CACHE_DIR=" + t.TempDir()}}.Run(t)
		return
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, notified...)
	check := func(t *testing.T) {
		checkNilIsRecovered(t)
		checkNotified(t, signals)
	}

	must(gocl.Devices())
	t.Run("after listing", check)
	device, divide := open(t, "divide")
	t.Run("after building", check)
	checkDivide(t, divide)
	t.Run("after running", check)

	if err := divide.Run(t.Context(), gocl.Over(4), []int32{1, 2, 3, 4}, 0, make([]int32, 4)); err != nil {
		t.Fatal(err)
	}
	checkDivide(t, divide)
	t.Run("after a kernel divides by zero", check)

	if _, err := device.Build(t.Context(), "kernel void broken( {"); err == nil {
		t.Fatal("a broken source was built")
	}
	must(must(device.Build(t.Context(), "kernel void other(global int* x) { *x = 1; }")).Binary())
	t.Run("after more builds", check)
	t.Run("profiling", checkProfiling)
}

// Drivers also swap the signal stack of the threads that they run on, so this faults on many threads.
func checkNilIsRecovered(t *testing.T) {
	var locked, done sync.WaitGroup
	const threads = 16
	locked.Add(threads)
	done.Add(threads)
	for range threads {
		go func() {
			defer done.Done()
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			locked.Done()
			locked.Wait()
			defer func() {
				if _, ok := recover().(runtime.Error); !ok {
					t.Error("a nil dereference gave no runtime error")
				}
			}()
			*nowhere = 1
		}()
	}
	done.Wait()
}

var nowhere *int

func checkNotified(t *testing.T, signals <-chan os.Signal) {
	for _, sent := range notified {
		raise(sent)
		select {
		case got := <-signals:
			if got != sent {
				t.Errorf("sent %v, got %v", sent, got)
			}
		case <-time.After(30 * time.Second):
			t.Errorf("%v did not arrive", sent)
		}
	}
}

func checkProfiling(t *testing.T) {
	_, divide := open(t, "divide")
	sampled := process.Eventually(func() bool {
		var profile bytes.Buffer
		if err := pprof.StartCPUProfile(&profile); err != nil {
			t.Fatal(err)
		}
		checkDivide(t, divide)
		spinForTheProfiler()
		pprof.StopCPUProfile()
		return bytes.Contains(must(io.ReadAll(must(gzip.NewReader(&profile)))), []byte("spinForTheProfiler"))
	})
	if !sampled {
		t.Error("the profile has no sample of a busy function")
	}
}

//go:noinline
func spinForTheProfiler() {
	for began := time.Now(); time.Since(began) < 50*time.Millisecond; {
		runtime.KeepAlive(began)
	}
}

func TestFatalSignalsKeepTheirMeaning(t *testing.T) {
	signals := map[string]syscall.Signal{"QUIT": syscall.SIGQUIT, "TERM": syscall.SIGTERM}
	if process.IsChild() {
		_, divide := open(t, "divide")
		checkDivide(t, divide)
		raise(signals[os.Getenv("SIGNAL")])
		time.Sleep(30 * time.Second)
		return
	}
	die := func(name string) (string, syscall.WaitStatus) {
		out, err := process.Child{Env: []string{"SIGNAL=" + name, "GOTRACEBACK=single"}}.Command(t).CombinedOutput()
		var exit *exec.ExitError
		if !errors.As(err, &exit) {
			t.Fatalf("SIG%s: %v\n%s", name, err, out)
		}
		return string(out), exit.Sys().(syscall.WaitStatus)
	}
	if out, _ := die("QUIT"); !strings.Contains(out, "SIGQUIT: quit") || !strings.Contains(out, "hosttest."+t.Name()) {
		t.Errorf("SIGQUIT did not dump the goroutines:\n%s", out)
	}
	if out, status := die("TERM"); status.Signal() != syscall.SIGTERM || strings.Count(out, "\n") > 1 {
		t.Errorf("SIGTERM did not end the process in silence: status %#x\n%s", status, out)
	}
}

func raise(sig os.Signal) {
	if err := must(os.FindProcess(os.Getpid())).Signal(sig); err != nil {
		panic(err)
	}
}
