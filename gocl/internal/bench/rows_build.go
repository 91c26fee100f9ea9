package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// childVariable turns this program into the new process of the build row. It names the contender.
const childVariable = "GOCL_BENCH_CHILD"

// buildInNewProcess times from an open device to a kernel that is ready to be launched. The warm-up fills
// the caches.
func buildInNewProcess(b *bench) []row {
	self, info := must(os.Executable()), b.device.Info()
	child := func(name string) *contender {
		return inNewProcess(name, func() *exec.Cmd {
			command := exec.Command(self, info.PlatformName, strconv.Itoa(info.Index))
			command.Env = append(os.Environ(), childVariable+"="+name)
			return command
		})
	}
	r := row{gocl: child("gocl"), plain: child("plain")}
	if b.python != nil {
		r.pyopencl = inNewProcess("PyOpenCL", func() *exec.Cmd { return b.python.command("build") })
	}
	return []row{r}
}

// inNewProcess is a contender whose command checks its own result and prints the seconds that count.
func inNewProcess(name string, command func() *exec.Cmd) *contender {
	sample := func(int) (time.Duration, error) {
		output, err := command().Output()
		if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
			return 0, fmt.Errorf("%w: %s", err, exit.Stderr)
		} else if err != nil {
			return 0, err
		}
		seconds, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
		return time.Duration(seconds * float64(time.Second)), err
	}
	return &contender{name: name, sample: sample, selfTimed: true, verify: func() error { return nil }}
}

// exitIfChild does the new process's part, if this is one.
func exitIfChild() {
	name := os.Getenv(childVariable)
	if name == "" {
		return
	}
	b, in := new(bench), randomFloats(4)
	var elapsed time.Duration
	var square squarer
	if name == "gocl" {
		b.device = must(gocl.Open())
		start := time.Now()
		b.program = must(b.device.Build(context.Background(), mainSource))
		kernel := b.kernel("square")
		elapsed = time.Since(start)
		square = running(context.Background(), kernel, make([]float32, len(in)))
	} else {
		b.plain = must(plain.Open(os.Args[1], must(strconv.Atoi(os.Args[2]))))
		start := time.Now()
		b.baseline = b.plain.Build(mainSource)
		b.baseline.Kernel("square")
		elapsed = time.Since(start)
		square = allocating(b.roundTrip(b.baseline, "square", len(in)))
	}
	check(verifySquares(in, must(square(in))))
	fmt.Println(elapsed.Seconds())
	os.Exit(0)
}
