// Bench times gocl beside its peers, on the device that gocl.Open chooses.
//
//	bench                          the main table, beside plain OpenCL calls and PyOpenCL
//	bench -run execute -time 3s    some rows, for longer
//	bench -wide -max 1024          every route, kernel and size, worst ratio first
//	bench -growth                  time and memory at ten times the usual sizes
//	bench -algo                    package algo, beside CLBlast, NumPy and, on a GPU, PyTorch
//	bench -algo -wide              its flat algorithms on integers and on slices, beside one core of Go
//	bench -json run.json           keep the figures
//	bench -markdown run.json       print them as tables
//	bench -svg run.json            draw them
//
// The contenders of a row take turns on random data, their results are checked, and each time is a median.
// A peer that is missing or fails leaves its cell empty.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/gocl/gocl/gocl"
)

type settings struct {
	run                 *regexp.Regexp
	time                time.Duration
	algo, wide, growth  bool
	maxMiB              float64
	shrink              int
	python, clblast     string
	json, markdown, svg string
}

func main() {
	exitIfChild()
	if err := try(func() { command(os.Args[1:], os.Stdout, os.Stderr) }); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func command(args []string, stdout, stderr io.Writer) {
	s := settings{run: regexp.MustCompile("")}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.TextVar(s.run, "run", s.run, "measure the rows whose names match this `regexp`")
	flags.DurationVar(&s.time, "time", 700*time.Millisecond, "time to spend on a row; with -algo the default is 100ms")
	flags.BoolVar(&s.algo, "algo", false, "measure package algo")
	flags.BoolVar(&s.wide, "wide", false, "sweep routes, kernels and sizes; -run matches KERNEL/ELEMENTS")
	flags.BoolVar(&s.growth, "growth", false, "compare time and memory at ten times the usual sizes (Linux; takes 16 GiB)")
	flags.Float64Var(&s.maxMiB, "max", 64, "largest input of the kernels' sweep, in `MiB`; it ends at 1024")
	flags.IntVar(&s.shrink, "shrink", 1, "divide the other tables' sizes by `n`, which voids their targets")
	flags.StringVar(&s.python, "python", "python3", "the `interpreter` that has NumPy, PyOpenCL or PyTorch; empty for none")
	flags.StringVar(&s.clblast, "clblast", "libclblast.so.1", "CLBlast's shared `library`; empty for none")
	flags.StringVar(&s.json, "json", "", "also write the figures to this `file`")
	flags.StringVar(&s.markdown, "markdown", "", "measure nothing; print the tables of this JSON `file`")
	flags.StringVar(&s.svg, "svg", "", "measure nothing; print the chart of this JSON `file`")
	check(flags.Parse(args))
	if s.algo {
		s.time = 100 * time.Millisecond
		check(flags.Parse(args)) // again, so that -time overrides that
	}
	switch {
	case flags.NArg() > 0 || s.shrink < 1 || s.growth && (s.algo || s.wide):
		panic("bad arguments; see -help")
	case s.markdown != "":
		writeMarkdown(stdout, readReport(s.markdown))
	case s.svg != "":
		must(io.WriteString(stdout, chart(readReport(s.svg))))
	default:
		measureAll(s, stdout, stderr)
	}
}

func readReport(path string) (r report) {
	err := json.Unmarshal(must(os.ReadFile(path)), &r)
	if err != nil || len(r.Results) == 0 || slices.ContainsFunc(r.Results, func(res result) bool { return res.Gocl <= 0 }) {
		panic(errors.Join(fmt.Errorf("%s does not hold figures written by -json", path), err))
	}
	return r
}

// suite chooses the trials, the kernels that they share, and the peers that get a column.
func (b *bench) suite() (trials []trial, source string, peers []string) {
	switch {
	case b.algo && b.wide:
		large := byDevice(b, 16*mi, 64*mi)
		return append(besideGo[uint32](b, 1000, 10_000, 100_000, 1_000_000, large), besideGo[uint64](b, large/4)...), "", []string{"Go"}
	case b.algo:
		return append(b.flatTrials(), b.tensorTrials()...), "", []string{"CLBlast", "NumPy", "PyTorch"}[:byDevice(b, 2, 3)]
	case b.wide:
		return b.wideTrials(), wideSource, []string{"plain"}
	case b.growth:
		return growthTrials(), mainSource, nil
	}
	return mainTrials(), mainSource, []string{"plain", "PyOpenCL"}
}

// measureAll prints and saves each row at once, so that not even a driver's crash loses it.
func measureAll(s settings, stdout, stderr io.Writer) {
	b := &bench{settings: s, stderr: stderr, device: must(gocl.Open())}
	defer func() { b.cleanUp(0); b.device.Close() }()
	trials, source, peers := b.suite()
	if trials = slices.DeleteFunc(trials, func(t trial) bool { return !s.run.MatchString(t.name) }); len(trials) == 0 {
		panic(fmt.Errorf("no row matches %q", s.run))
	}
	b.source = source
	info := b.device.Info()
	r := report{Algo: s.algo, Peers: peers, Machine: fmt.Sprintf("%s, %s %s; %d host cores; %s",
		info.Name, info.PlatformName, info.DriverVersion, runtime.NumCPU(), runtime.Version())}
	r.Machine += b.startPeers(peers, trials)

	sorted := s.wide && !s.algo
	show, failures := newTerminalTable(either(sorted, stderr, stdout), r), 0
	for _, t := range trials {
		var results []result
		if err := try(func() { results = b.runTrial(t, r.Results) }); err != nil {
			fmt.Fprintf(stderr, "bench: %s: %v\n", t.name, err)
			failures++
			b.device.Close() // the failure may have lost it
			b.device, b.program = must(gocl.Open()), nil
		}
		show(results)
		if r.Results = append(r.Results, results...); sorted {
			slices.SortStableFunc(r.Results, func(a, b result) int { return cmp.Compare(a.speedup(), b.speedup()) })
		}
		if s.json != "" {
			check(os.WriteFile(s.json, append(must(json.MarshalIndent(r, "", " ")), '\n'), 0o644))
		}
	}
	if sorted {
		newTerminalTable(stdout, r)(r.Results)
	}
	if failures > 0 {
		panic(fmt.Errorf("%d of %d rows failed", failures, len(trials)))
	}
}
