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
	"github.com/gocl/gocl/gocl/internal/feature"
)

// A builder compiles files as the flags that check, run and gen share ask it to.
type builder struct {
	command string
	flags   string
	options []gocl.BuildOption
}

func newBuilder(flags *flag.FlagSet) *builder {
	b := &builder{command: flags.Name()}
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

// A compilation is what came of compiling a file.
type compilation struct {
	File        string
	Error       string `json:",omitempty"` // a failure that has no line
	Diagnostics []gocl.Diagnostic
	Needs       []feature.Need `json:",omitempty"`
}

// compile gives no program if the file does not compile.
func (b *builder) compile(ctx context.Context, dev *gocl.Device, path string) (*gocl.Program, compilation) {
	c := compilation{File: path, Diagnostics: []gocl.Diagnostic{}}
	program, err := dev.BuildFile(ctx, path, append(b.options, gocl.Flags(b.flags))...)
	if err == nil {
		c.Diagnostics = append(c.Diagnostics, program.Diagnostics()...)
		return program, c
	}
	failure, ok := errors.AsType[*gocl.BuildError](err)
	if !ok {
		c.Error = message(err)
		return nil, c
	}
	if slices.ContainsFunc(failure.Diagnostics, isError) {
		c.Diagnostics = failure.Diagnostics
	} else {
		c.Error = path + ": " + strings.TrimSpace(message(err))
	}
	c.Needs = feature.Describe(dev).Needs(failure, b.flags)
	return nil, c
}

func isError(d gocl.Diagnostic) bool { return d.Severity == "error" }

// build compiles a file for a command, and prints what there is to say of it.
func (b *builder) build(ctx context.Context, dev *gocl.Device, path string) (*gocl.Program, error) {
	program, c := b.compile(ctx, dev, path)
	if c.print(b.command); program == nil {
		return nil, errReported
	}
	return program, nil
}

func (c compilation) print(command string) {
	for _, d := range c.Diagnostics {
		fmt.Fprintln(os.Stderr, d)
	}
	if c.Error != "" {
		fmt.Fprintf(os.Stderr, "gocl %s: %s\n", command, c.Error)
	}
	for _, need := range c.Needs {
		fmt.Fprintf(os.Stderr, "gocl %s: %s: %s\n", command, c.File, need.Message)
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
