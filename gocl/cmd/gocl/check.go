package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/gocl/gocl/gocl"
)

var checkCommand = command{
	name:      "check",
	arguments: "FILE.cl...",
	summary:   "compile files, and print their errors or their kernels",
	help: `
Check compiles each file. It prints errors and warnings as file:line:col: message on
standard error, and the signatures of the kernels on standard output.

Examples:
  gocl check kernels/*.cl
  gocl check -D TILE=16 -I include -device gpu matmul.cl
`,
	setUp: func(flags *flag.FlagSet) action {
		b, asJSON := newBuilder(flags), jsonFlag(flags)
		return func(ctx context.Context, paths []string) error { return check(ctx, b, paths, *asJSON) }
	},
}

type checkedFile struct {
	File        string
	OK          bool
	Error       string `json:",omitempty"` // a failure that has no line
	Diagnostics []gocl.Diagnostic
	Kernels     []checkedKernel
}

type checkedKernel struct {
	Name, Signature string
	Params          []checkedParam
}

type checkedParam struct {
	gocl.Param
	Kind string
}

func check(ctx context.Context, b *builder, paths []string, asJSON bool) error {
	dev, err := gocl.Open()
	if err != nil {
		return err
	}
	defer dev.Close()

	var files []checkedFile
	var verdict error
	for _, path := range paths {
		file := checkedFile{File: path, Diagnostics: []gocl.Diagnostic{}, Kernels: []checkedKernel{}}
		err := file.fill(ctx, b, dev)
		if file.OK = err == nil; !file.OK {
			verdict = errReported
			if !errors.Is(err, errReported) {
				file.Error = message(err)
			}
		}
		files = append(files, file)
		if !asJSON {
			file.print(len(paths) > 1)
		}
	}
	if asJSON {
		return cmp.Or(printJSON(files), verdict)
	}
	return verdict
}

func (f *checkedFile) fill(ctx context.Context, b *builder, dev *gocl.Device) error {
	program, diagnostics, err := b.compile(ctx, dev, f.File)
	f.Diagnostics = append(f.Diagnostics, diagnostics...)
	if err != nil {
		return err
	}
	defer program.Close()
	for _, name := range program.Kernels() {
		kernel, err := program.Kernel(name)
		if err != nil {
			return err
		}
		checked := checkedKernel{name, signature(kernel), []checkedParam{}}
		for _, p := range kernel.Params() {
			checked.Params = append(checked.Params, checkedParam{p, p.Kind.String()})
		}
		f.Kernels = append(f.Kernels, checked)
	}
	return nil
}

func (f *checkedFile) print(withName bool) {
	printDiagnostics(f.Diagnostics)
	if f.Error != "" {
		fmt.Fprintf(os.Stderr, "gocl check: %s\n", f.Error)
	}
	if f.OK && len(f.Kernels) == 0 {
		fmt.Fprintf(os.Stderr, "%s compiles, but defines no kernel\n", f.File)
	}
	for _, kernel := range f.Kernels {
		if withName {
			fmt.Print(f.File, ": ")
		}
		fmt.Println(kernel.Signature)
	}
}
