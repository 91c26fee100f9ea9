package main

import (
	"cmp"
	"context"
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
standard error, and the signatures of the kernels on standard output. If a file fails
for a feature that the device lacks, or that needs a flag, it names the feature.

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
	compilation
	OK      bool
	Kernels []checkedKernel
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
		file := checkFile(ctx, b, dev, path)
		if !file.OK {
			verdict = errReported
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

func checkFile(ctx context.Context, b *builder, dev *gocl.Device, path string) checkedFile {
	program, c := b.compile(ctx, dev, path)
	f := checkedFile{compilation: c, Kernels: []checkedKernel{}}
	if program == nil {
		return f
	}
	defer program.Close()
	for _, name := range program.Kernels() {
		kernel, err := program.Kernel(name)
		if err != nil {
			f.Error = message(err)
			return f
		}
		checked := checkedKernel{name, signature(kernel), []checkedParam{}}
		for _, p := range kernel.Params() {
			checked.Params = append(checked.Params, checkedParam{p, p.Kind.String()})
		}
		f.Kernels = append(f.Kernels, checked)
	}
	f.OK = true
	return f
}

func (f *checkedFile) print(withName bool) {
	f.compilation.print("check")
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
