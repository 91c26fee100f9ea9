package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const sampleDir = "../../internal/gen/sample"

var generateLine = regexp.MustCompile(`//go:generate .*/gocl (gen .*)`)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for _, file := range []string{sampleDir + "/doc.go", "../../../examples/nbody/main.go", "../../../examples/photo/develop.go"} {
		s := shell{T: t, dir: filepath.Dir(file)}
		s.prints(generateLine.FindStringSubmatch(s.read(filepath.Base(file)))[1]+" -check", "")
	}
}

func TestGenIsTheSameFromAnyFolderAndAnyEditor(t *testing.T) {
	sample, s := shell{T: t, dir: sampleDir}, newShell(t, nil)
	for _, name := range []string{"particles.cl", "awkward.cl", "parts/particle.h", "parts/packed.h", "doc.go"} {
		s.write("a copy/"+name, asWindowsSavesIt(sample.read(name)))
	}
	absolute := strings.ReplaceAll(s.path("a copy"), " ", "~")
	s.prints("gen -D SCALE=2 -flags -cl-fast-relaxed-math "+absolute+"/particles.cl a~copy/awkward.cl", "")
	got := s.read("a copy/particles_cl.go")
	if got != sample.read("particles_cl.go") {
		t.Errorf("got:\n%s", got)
	}
	s.holds(got, "// Multiplies each value by factor.\nfunc ", "// Where something is.\ntype Place struct", "\t// in metres\n\tAt ")
}

func TestAWrongArgumentIsACompileError(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip(err)
	}
	s := newShell(t, map[string]string{"main.go": `package main
		import "github.com/gocl/gocl/gocl"
		func main() { new(SquareKernels).Square(nil, gocl.Task(), []float32{}, []float64{}) }`,
		"square.cl": squareSource,
	})
	s.prints("gen square.cl", "")
	output, _ := exec.Command("go", "build", "-o", s.path("main"), s.path("main.go"), s.path("square_cl.go")).CombinedOutput()
	s.holds(string(output), "cannot use []float64{} (value of type []float64) as []float32")
}

func TestGenCheckFailsWhenStale(t *testing.T) {
	s := newShell(t, map[string]string{"k.cl": `#include "square.h"`, "square.h": squareSource})
	s.fails("gen -check k.cl", 1, "k_cl.go", "go generate")
	s.prints("gen k.cl", "")
	generated := s.read("k_cl.go")
	s.write("k_cl.go", strings.ReplaceAll(generated, "\n", "\r\n"))
	s.prints("gen -check k.cl", "")
	s.write("square.h", squareSource+"// edited\n")
	s.fails("gen -check k.cl", 1, "k_cl.go is stale")
	if strings.Contains(s.read("k_cl.go"), "edited") {
		t.Error("-check wrote the file")
	}
}

func TestGenRefusals(t *testing.T) {
	s := newShell(t, map[string]string{
		"mine.go":  "package mine",
		"none.cl":  "int f(void) { return 1; }",
		"int.cl":   "typedef struct { int a; } S; kernel void k(global S* s) {}",
		"float.cl": "typedef struct { float a; } S; kernel void k(global S* s) {}",
	})
	s.fails("gen -o mine.go int.cl", 1, "mine.go was not written by gocl gen")
	s.fails("gen -package a-b int.cl", 2, `"a-b" cannot be`)
	s.fails("gen none.cl", 1, "none.cl: no kernel")
	s.fails("gen int.cl float.cl", 1, "different struct named S")
}
