package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// childVariable turns this program into the new process of a row. It names the contender.
const childVariable = "GOCL_BENCH_CHILD"

// A new process checks its own result, and prints two times in nanoseconds.
const (
	buildTime     = iota // from an open device to a kernel that is ready to be launched
	firstCallTime        // from before the device is opened to the first result
)

// inNewProcess keeps the caches of gocl, PyOpenCL, PoCL and NVIDIA in a new folder: one for each contender, which
// its warm-up fills, or if they are to be cold, one for each process.
func inNewProcess(source string, which int, cold bool) func(*bench) []row {
	return func(b *bench) []row {
		folder, info := must(os.MkdirTemp("", "gocl-bench")), b.device.Info()
		b.later(func() { check(os.RemoveAll(folder)) })
		child := func(name string, command func() *exec.Cmd) *contender {
			cache := ""
			return &contender{name: name, selfTimed: true, verify: func() {}, sample: func(int) time.Duration {
				if cold || cache == "" {
					cache = must(os.MkdirTemp(folder, ""))
				}
				var stderr strings.Builder
				process := command()
				process.Stderr, process.Env = &stderr, append(process.Environ(), childVariable+"="+name,
					"GOCL_CACHE="+cache+"/gocl", "XDG_CACHE_HOME="+cache, "POCL_CACHE_DIR="+cache+"/pocl", "CUDA_CACHE_PATH="+cache+"/cuda")
				output, err := process.Output()
				if err != nil {
					panic(fmt.Sprint(err, ": ", lastLine(stderr.String())))
				}
				return time.Duration(must(strconv.ParseInt(strings.Fields(string(output))[which], 10, 64)))
			}}
		}
		self := func() *exec.Cmd {
			return exec.Command(must(os.Executable()), info.PlatformName, strconv.Itoa(info.Index), source)
		}
		r := versus(child("gocl", self), child("plain", self))
		if b.peer.versions["PyOpenCL"] != "" {
			r.peers = append(r.peers, child("PyOpenCL", func() *exec.Cmd { return b.peer.command(source) }))
		}
		return []row{r}
	}
}

// exitIfChild does the new process's part, if this is one.
func exitIfChild() {
	name := os.Getenv(childVariable)
	if name == "" {
		return
	}
	if err := try(func() { timeStart(name, os.Args[1], must(strconv.Atoi(os.Args[2])), os.Args[3]) }); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

func timeStart(name, platform string, index int, source string) {
	b, in, out := &bench{source: source}, randomFloats(4), make([]float32, 4)
	var building time.Duration
	all := timed(func() {
		if name == "gocl" {
			b.device = must(gocl.Open())
			var kernel *gocl.Kernel
			building = timed(func() { kernel = must(b.device.BuildKernel(background, source, "square")) })
			running(background, kernel, out)(in)
		} else {
			b.plain = plain.Open(platform, index, b.later)
			building = timed(func() { b.baseline = b.plain.Build(source); b.baseline.Kernel("square") })
			b.roundTrip(form{source: source, kernel: "square"}, len(in), out)(in)
		}
	})
	verifySquares(in, out)
	fmt.Println(building.Nanoseconds(), all.Nanoseconds())
}
