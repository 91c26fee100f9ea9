package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"go/build"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/gen"
)

var genCommand = command{
	name:      "gen",
	arguments: "FILE.cl...",
	summary:   "generate Go with a typed method for each kernel",
	help: `
Gen writes one Go file with the sources embedded, two typed methods for each kernel (one
on slices, one on buffers), and the kernels' structs with their padding. Types and layouts
come from the device's compiler. Give all the files of a package in one command, so that
the structs that they share are declared once.

Examples:
  //go:generate gocl gen nbody.cl
  gocl gen -D TILE=16 -o kernels_cl.go matmul.cl blur.cl
  gocl gen -check nbody.cl
`,
	setUp: func(flags *flag.FlagSet) action {
		g := &generator{builder: newBuilder(flags)}
		flags.StringVar(&g.output, "o", "", "the `file` to write (default: NAME_cl.go beside the first NAME.cl)")
		flags.StringVar(&g.pkg, "package", "", "the package's `name` (default: that of the Go files beside the output, or main)")
		flags.BoolVar(&g.check, "check", false, "write nothing, and fail if the output is missing or stale")
		return g.run
	},
}

type generator struct {
	*builder
	output, pkg string
	check       bool
}

func (g *generator) run(ctx context.Context, paths []string) error {
	output := cmp.Or(g.output, strings.TrimSuffix(paths[0], filepath.Ext(paths[0]))+"_cl.go")
	pkg := cmp.Or(g.pkg, packageIn(filepath.Dir(output)))
	if !token.IsIdentifier(pkg) {
		return usagef("%q cannot be the name of a Go package", pkg)
	}
	// Git may have checked the file out with CRLF.
	old, readErr := os.ReadFile(output)
	old = bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))
	if len(old) > 0 && !bytes.Contains(old, []byte(gen.Header)) {
		return fmt.Errorf("%s was not written by gocl gen: remove it, or name another file with -o", output)
	}

	code, err := g.generate(ctx, pkg, paths)
	switch {
	case err != nil || bytes.Equal(code, old):
		return err
	case g.check && readErr != nil:
		return fmt.Errorf("%w: run go generate, or this command without -check", readErr)
	case g.check:
		return fmt.Errorf("%s is stale: run go generate, or this command without -check", output)
	}
	return writeWhole(output, code)
}

func (g *generator) generate(ctx context.Context, pkg string, paths []string) ([]byte, error) {
	dev, err := gocl.Open()
	if err != nil {
		return nil, err
	}
	defer dev.Close()
	var files []gen.File
	for _, path := range paths {
		program, err := g.build(ctx, dev, path)
		if err != nil {
			return nil, err
		}
		files = append(files, gen.File{Path: path, Program: program})
	}
	return gen.Go(pkg, g.flags, files)
}

func packageIn(dir string) string {
	pkg, _ := build.ImportDir(dir, 0) // the name is set as far as it could be read
	return cmp.Or(pkg.Name, "main")
}
