package installtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module  = "github.com/gocl/gocl"
	version = "v0.0.1"
	root    = "../../.."
)

const program = `package main

import (
	"errors"
	"fmt"

	"` + module + `/gocl"
	_ "` + module + `/gocl/algo"
)

func main() {
	const source = "kernel void twice(global const float* x, global float* y) { y[get_global_id(0)] = 2 * x[get_global_id(0)]; }"
	got, err := gocl.Execute(source, "twice", gocl.Best, gocl.Best, []float32{1, 2.5})
	fmt.Println(got, errors.Is(err, gocl.ErrNoDevice), err)
}
`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A shell runs commands in one folder.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) with(env ...string) shell { return shell{s.t, s.dir, slices.Concat(s.env, env)} }

func (s shell) try(name string, args ...string) (string, error) {
	cmd := exec.CommandContext(s.t.Context(), name, args...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(), s.env...)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (s shell) run(name string, args ...string) string {
	s.t.Helper()
	out, err := s.try(name, args...)
	if err != nil {
		s.t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, out)
	}
	return out
}

// newImporter makes a module that imports gocl, with a module cache of its own and no network.
func newImporter(t *testing.T) shell {
	importer := shell{t: t, dir: filepath.Join(t.TempDir(), "my café")}
	check(t, os.Mkdir(importer.dir, 0o700))
	check(t, os.WriteFile(filepath.Join(importer.dir, "main.go"), []byte(program), 0o600))
	importer.run("go", "mod", "init", "example.com/importer")
	compiler, err := filepath.Abs(root + "/.ci/unoptimized-g++")
	check(t, err)
	// With -trimpath all the importers share one compiled engine.
	return importer.with("GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw -trimpath -buildvcs=false", "GOWORK=off",
		"GOPROXY=off", "GOSUMDB=off", "GOPRIVATE=", "GONOPROXY=", "GOCL_CACHE=off", "CXX='"+compiler+"'")
}

// buildAndRun builds the importer as ./importer and checks its answer.
func (s shell) buildAndRun() {
	s.t.Helper()
	if out := s.run("go", "build"); out != "" {
		s.t.Errorf("the build was not silent:\n%s", out)
	}
	if out, want := s.run("./importer"), "[2 5] false <nil>"; out != want {
		s.t.Errorf("got %q, want %q", out, want)
	}
}

// snapshot copies what would be published to a new folder.
func snapshot(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"cshim", "gocl", "examples"} {
		check(t, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(root, name))))
	}
	files, err := filepath.Glob(filepath.Join(root, "go.*"))
	check(t, err)
	shell{t: t}.run("cp", append(files, dir)...)
	return dir
}
