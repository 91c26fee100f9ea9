//go:build builtin

// Package builtintest runs one of PoCL's built-in kernels. It needs PoCL 5 (`make test-builtin`): even from
// plain C, 3.1 crashes on any built-in kernel, and 7.1 cannot create one.
//
// PoCL lists built-in kernels, but its packages leave out the file that implements them. It looks for
// that file relative to its own library, so the test links the library into a folder that has one.
package builtintest

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestABuiltInKernelRuns(t *testing.T) {
	installed := strings.TrimSpace(string(must(os.ReadFile(filepath.Join(os.Getenv("OCL_ICD_VENDORS"), "pocl5.icd")))))
	root, prefix := t.TempDir(), filepath.Dir(filepath.Dir(installed))
	place := func(path string) string {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o700))
		return filepath.Join(root, path)
	}
	for _, pattern := range []string{"bin", "lib/*", "share/pocl/*"} {
		for _, path := range must(fs.Glob(os.DirFS(prefix), pattern)) {
			must(0, os.Symlink(filepath.Join(prefix, path), place(path)))
		}
	}
	library := place("lib/" + filepath.Base(installed))
	const add = `kernel void pocl_add_i8(global const char* a, global const char* b, global char* sum) {
		sum[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
	}`
	must(0, os.WriteFile(place("share/pocl/common_builtin_kernels.cl"), []byte(add), 0o600))
	must(0, os.WriteFile(place("vendors/pocl.icd"), []byte(library), 0o600))
	t.Setenv("OCL_ICD_VENDORS", filepath.Join(root, "vendors"))

	ctx, sum := context.Background(), make([]int8, 2)
	program := must(must(gocl.Open()).BuildBuiltin(ctx, "pocl.add.i8"))
	must(0, must(program.Kernel("pocl.add.i8")).Run(ctx, gocl.Over(2), []int8{1, 2}, []int8{10, 20}, sum))
	if !slices.Equal(sum, []int8{11, 22}) {
		t.Errorf("got %v", sum)
	}
}
