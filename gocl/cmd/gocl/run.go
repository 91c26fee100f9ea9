package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/operand"
	"github.com/gocl/gocl/gocl/internal/stdout"
)

var runCommand = command{
	name:      "run",
	arguments: "FILE.cl [ARGUMENT...]",
	summary:   "run a kernel on numbers, .npy files or images",
	help: `
Run runs a kernel and prints or saves its results. It takes an argument for each parameter:

  number, vector   2.5 or 1,0,0,1
  pointer          1,2,3 or 1+2i,3i or true,false or data.npy or zeros:256 or null
  local pointer    zeros:64
  image2d_t        photo.png or photo.jpg or zeros:640x480
  sampler_t        nearest or linear[,normalized][,edge|border|repeat|mirror|none]

Writable parameters at the end may be left out: each gets a zeroed element for every
work-item. The results are those and the zeros: arguments or, if there are none, all that
the kernel may write. Input files are never changed. A saved PNG has the input's depth and
type. With -json, what the kernel prints goes to standard error.

Examples:
  gocl run square.cl 0.5,1.5,2
  gocl run -k histogram stats.cl data.npy zeros:256 -o bins.npy
  gocl run threshold.cl data.npy 0.5 -as bool -o mask.npy
  gocl run edges.cl photo.jpg 1.5 -o inked.png -time
  gocl run -grid 1200x900 mandelbrot.cl -0.65,0 3.2 500 -o set.png
`,
	setUp: func(flags *flag.FlagSet) action {
		r := &runner{builder: newBuilder(flags), asJSON: jsonFlag(flags)}
		flags.StringVar(&r.kernel, "k", "", "the `kernel` to run, if the file has several")
		dimsFlag(flags, &r.grid, "grid", "work-items, as a `size` such as 1024 or 640x480 (default: the last image's size, or the arrays' length)")
		dimsFlag(flags, &r.group, "group", "the `size` of a work-group, such as 16x16")
		flags.Func("o", "save the last result in this `file` (.npy, .png or .jpg); NAME=FILE saves parameter NAME; may be repeated",
			func(output string) error { r.outputs = append(r.outputs, output); return nil })
		flags.Func("as", "give the last result as this `kind` of array: complex, bool or numbers; NAME=KIND for parameter NAME; may be repeated",
			func(meaning string) error { r.meanings = append(r.meanings, meaning); return nil })
		flags.BoolVar(&r.timed, "time", false, "also time the build and repeated runs, on copies of the arguments")
		return r.run
	},
}

type runner struct {
	*builder
	kernel      string
	grid, group []int
	outputs     []string
	meanings    []string
	timed       bool
	asJSON      *bool
}

func dimsFlag(flags *flag.FlagSet, dims *[]int, name, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		*dims, err = operand.ParseDims(text)
		return err
	})
}

// openForRun isolates the device where it can, since a kernel under trial may well crash.
func openForRun() (*gocl.Device, error) {
	if os.Getenv("GOCL_ISOLATE") != "0" {
		if dev, err := gocl.Open(gocl.Isolated()); !errors.Is(err, gocl.ErrUnsupported) {
			return dev, err
		}
	}
	return gocl.Open()
}

func (r *runner) run(ctx context.Context, args []string) (err error) {
	output := os.Stdout
	if *r.asJSON {
		if output, err = stdout.Reserve(); err != nil {
			return err
		}
	}
	dev, err := openForRun()
	if err != nil {
		return err
	}
	defer dev.Close()
	start := time.Now()
	kernel, err := r.buildKernel(ctx, dev, args[0])
	if err != nil {
		return err
	}
	buildTime := time.Since(start)

	launch, err := operand.Bind(kernel.Params(), args[1:], r.grid, dev.Info())
	if err != nil {
		return fmt.Errorf("%w\nThe kernel is %s", err, signature(kernel))
	}
	results, err := planResults(launch, r.outputs, r.meanings)
	if err != nil {
		return err
	}
	// A small overrun may go unnoticed.
	if warning := launch.Warning(); warning != "" {
		fmt.Fprintln(os.Stderr, "gocl run: warning:", warning)
	}
	grid := gocl.Over(launch.Grid...)
	if r.group != nil {
		grid = grid.Group(r.group...)
	}

	var times *timings
	if r.timed {
		if times, err = measure(ctx, dev, kernel, grid, launch); err != nil {
			return err
		}
		times.Build = buildTime
	}
	if err := kernel.Run(ctx, grid, launch.Args((*operand.Operand).Arg)...); err != nil {
		return err
	}
	if err := results.save(); err != nil {
		return err
	}
	return results.print(output, times, *r.asJSON)
}

func (r *runner) buildKernel(ctx context.Context, dev *gocl.Device, path string) (*gocl.Kernel, error) {
	program, err := r.build(ctx, dev, path)
	if err != nil {
		return nil, err
	}
	switch names := program.Kernels(); {
	case r.kernel != "":
		return program.Kernel(r.kernel)
	case len(names) == 0:
		return nil, fmt.Errorf("%s defines no kernel", path)
	case len(names) > 1:
		return nil, usagef("%s has several kernels: choose one of %s with -k", path, strings.Join(names, ", "))
	default:
		return program.Kernel(names[0])
	}
}
