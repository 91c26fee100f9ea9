// Bench times gocl beside plain OpenCL calls and PyOpenCL, on the device that gocl.Open chooses.
//
//	bench                          the main table
//	bench -run execute -time 3s    some rows, for longer
//	bench -wide -max 1024          every route, kernel and size, worst ratio first
//	bench -growth                  time and memory at ten times the usual sizes
//	bench -json run.json           keep the figures
//	bench -markdown run.json       print them as a table
//	bench -svg run.json            draw them
//
// The contenders of a row run in turn, round after round, on random data; their results are checked, and
// each time is a median.
package main

import (
	"cmp"
	"context"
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
	"github.com/gocl/gocl/gocl/internal/bench/cabi"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

type settings struct {
	run                 *regexp.Regexp
	time                time.Duration
	wide, growth        bool
	maxMiB              float64
	shrink              int
	python              string
	json, markdown, svg string
}

func main() {
	exitIfChild()
	if err := command(os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func command(args []string, stdout, stderr io.Writer) error {
	s := settings{run: regexp.MustCompile("")}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.TextVar(s.run, "run", s.run, "measure the rows whose names match this `regexp`")
	flags.DurationVar(&s.time, "time", 700*time.Millisecond, "time to spend on a row, which gets three rounds at least")
	flags.BoolVar(&s.wide, "wide", false, "sweep routes, kernels and sizes; -run matches KERNEL/ELEMENTS")
	flags.BoolVar(&s.growth, "growth", false, "compare time and memory at ten times the usual sizes (Linux; takes 16 GiB)")
	flags.Float64Var(&s.maxMiB, "max", 64, "largest input of the sweep, in `MiB`; the sweep ends at 1024")
	flags.IntVar(&s.shrink, "shrink", 1, "divide the main table's sizes by `n`, which voids its targets")
	flags.StringVar(&s.python, "python", "python3", "the `interpreter` that has PyOpenCL; empty for none")
	flags.StringVar(&s.json, "json", "", "also write the figures to this `file`")
	flags.StringVar(&s.markdown, "markdown", "", "measure nothing; print the table of this JSON `file`")
	flags.StringVar(&s.svg, "svg", "", "measure nothing; print the chart of this JSON `file`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch {
	case flags.NArg() > 0 || s.shrink < 1:
		return errors.New("bad arguments; see -help")
	case s.markdown != "":
		return render(stdout, s.markdown, markdown)
	case s.svg != "":
		return render(stdout, s.svg, chart)
	}
	r, err := measureAll(s, stdout, stderr)
	if s.json != "" && len(r.Results) > 0 {
		text, marshalErr := json.MarshalIndent(r, "", " ")
		err = errors.Join(err, marshalErr, os.WriteFile(s.json, append(text, '\n'), 0o644))
	}
	return err
}

func render(w io.Writer, path string, format func(report) string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var r report
	if err := json.Unmarshal(text, &r); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(r.Results) == 0 || slices.ContainsFunc(r.Results, func(res result) bool { return res.Gocl <= 0 }) {
		return fmt.Errorf("%s does not hold figures written by -json", path)
	}
	_, err = io.WriteString(w, format(r))
	return err
}

// measureAll goes on after a trial fails, and reports the failures at the end.
func measureAll(s settings, stdout, stderr io.Writer) (r report, err error) {
	defer catch(&err)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	b := &bench{device: must(gocl.Open()), source: mainSource, cancellable: ctx, shrink: s.shrink}
	defer b.device.Close()
	info := b.device.Info()
	r = report{Device: info.Name, Driver: info.PlatformName + " " + info.DriverVersion, Cores: runtime.NumCPU(), Go: runtime.Version()}

	if s.growth {
		b.program = must(b.device.Build(ctx, b.source))
		fmt.Fprintln(stdout, r.machine())
		b.printGrowth(stdout, s.time)
		return r, nil
	}
	trials, live := mainTrials(), stdout
	if s.wide {
		b.source, b.c, live = wideSource, must(cabi.Open()), stderr
		defer b.c.Close()
		trials = wideTrials(info, min(int64(s.maxMiB*mi), info.MaxAlloc))
	} else if b.python = must(startPython(s.python, info)); b.python != nil {
		defer b.python.Close()
		r.PyOpenCL = b.python.version
	}
	if trials = slices.DeleteFunc(trials, func(t trial) bool { return !s.run.MatchString(t.name) }); len(trials) == 0 {
		return r, fmt.Errorf("no row matches %q", s.run)
	}
	b.plain = must(plain.Open(info.PlatformName, info.Index))
	defer b.plain.Close()
	b.program, b.baseline = must(b.device.Build(ctx, b.source)), b.plain.Build(b.source)

	fmt.Fprint(stdout, r.machine(), "\n", textLine(headings))
	for _, t := range trials {
		results, failure := b.run(t, s.time)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", t.name, failure))
		}
		printResults(live, results)
		r.Results = append(r.Results, results...)
	}
	if s.wide {
		slices.SortStableFunc(r.Results, func(a, b result) int { return cmp.Compare(a.speedup(), b.speedup()) })
		printResults(stdout, r.Results)
	}
	return r, err
}

func printResults(w io.Writer, results []result) {
	for _, res := range results {
		fmt.Fprint(w, textLine(res.cells(res.Name)))
	}
}
