package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gocl/gocl/gocl"
)

// A builder compiles files as the flags that check, run and gen share ask it to.
type builder struct {
	flags   string
	options []gocl.BuildOption
}

func newBuilder(flags *flag.FlagSet) *builder {
	b := &builder{}
	flags.Func("D", "define a macro as `NAME[=VALUE]`; may be repeated", func(definition string) error {
		name, value, hasValue := strings.Cut(definition, "=")
		if !hasValue {
			value = "1"
		}
		b.options = append(b.options, gocl.Define(name, value))
		return nil
	})
	flags.Func("I", "look for #include files in this `folder` too; may be repeated", func(dir string) error {
		b.options = append(b.options, gocl.IncludeDir(dir))
		return nil
	})
	flags.StringVar(&b.flags, "flags", "", "`options` for the OpenCL compiler, such as -cl-std=CL2.0")
	deviceFlag(flags)
	return b
}

// compile gives a program and its warnings, or the errors of one that does not compile.
func (b *builder) compile(ctx context.Context, dev *gocl.Device, path string) (*gocl.Program, []gocl.Diagnostic, error) {
	program, err := dev.BuildFile(ctx, path, append(b.options, gocl.Flags(b.flags))...)
	if err == nil {
		return program, program.Diagnostics(), nil
	}
	var failure *gocl.BuildError
	switch {
	case !errors.As(err, &failure):
		return nil, nil, err
	case slices.ContainsFunc(failure.Diagnostics, isError):
		return nil, failure.Diagnostics, errReported
	}
	return nil, nil, fmt.Errorf("%s: %s", path, strings.TrimSpace(message(err)))
}

func isError(d gocl.Diagnostic) bool { return d.Severity == "error" }

// build compiles a file and prints its diagnostics.
func (b *builder) build(ctx context.Context, dev *gocl.Device, path string) (*gocl.Program, error) {
	program, diagnostics, err := b.compile(ctx, dev, path)
	printDiagnostics(diagnostics)
	return program, err
}

func printDiagnostics(diagnostics []gocl.Diagnostic) {
	for _, d := range diagnostics {
		fmt.Fprintf(os.Stderr, "%s:%d:%d: %s: %s\n", d.File, d.Line, d.Column, d.Severity, d.Message)
	}
}

// signature spells a kernel much as its source does.
func signature(kernel *gocl.Kernel) string {
	var params []string
	for _, p := range kernel.Params() {
		params = append(params, qualifiers(p)+p.TypeName+" "+p.Name)
	}
	return kernel.Name() + "(" + strings.Join(params, ", ") + ")"
}

func qualifiers(p gocl.Param) string {
	switch {
	case p.Kind == gocl.GlobalParam && p.ReadOnly:
		return "global const "
	case p.Kind == gocl.ImageParam && p.ReadOnly:
		return "read_only "
	}
	return map[gocl.ParamKind]string{
		gocl.GlobalParam: "global ", gocl.ConstantParam: "constant ", gocl.LocalParam: "local ", gocl.PipeParam: "pipe ",
	}[p.Kind]
}
