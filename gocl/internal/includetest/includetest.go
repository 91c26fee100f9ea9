// Package includetest has trees of source files on which an imitation of the preprocessor goes wrong.
package includetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// Tree maps paths to texts. A text that starts with "->" is a symbolic link.
type Tree map[string]string

// Store ends each main.cl. Its kernel gives 7 if the files were read as a compiler reads them.
const Store = "\nkernel void k(global int* out) { *out = V; }\n"

const seven, one = "#define V 7\n", "#define V 1\n"

// Portable gives the trees that a remote device can build too. Each has a main.cl, and is built with its
// folder "lib dir" searched.
func Portable() map[string]Tree {
	guarded, all := Tree{}, ""
	for i := range 20 {
		guarded[fmt.Sprintf("h%d.h", i)] = fmt.Sprintf("#if !defined(H%d)\n#define H%[1]d\n%senum { E%[1]d = %[1]d };\n#endif\n", i, all)
		all += fmt.Sprintf("#include \"h%d.h\"\n", i)
	}
	guarded["main.cl"] = "#ifdef __OPENCL_VERSION__\n" + all + "#endif\n#define V E7" + Store
	return map[string]Tree{
		"guards under a condition": guarded,
		"__has_include": {"config.h": seven,
			"main.cl": "#if __has_include(\"config.h\") && !__has_include(<none.h>)\n#include \"config.h\"\n#else\n" + one + "#endif" + Store},
		"#pragma once in a skipped branch": {"a.h": "#ifdef SINGLE\n#pragma once\n#endif\n+ 3\n",
			"main.cl": "enum { V = 1\n#include \"a.h\"\n#include \"a.h\"\n};" + Store},
		"#pragma once by two names": {"sub/a.h": "#pragma once\n+ 6\n",
			"main.cl": "enum { V = 1\n#include \"sub/a.h\"\n#include \"sub/../sub/a.h\"\n};" + Store},
		"a file that includes itself": {"body.h": "T f(void) { return 7; }",
			"main.cl": "#ifndef T\n#define T int\n#include \"main.cl\"\n#define V f()" + Store + "#else\n#include \"body.h\"\n#endif\n"},
		"#include __FILE__": {"main.cl": "#include \"sub/a.h\"" + Store,
			"sub/a.h": "#ifndef AGAIN\n#define AGAIN\n#include __FILE__\n#else\n" + seven + "#endif"},
		"the nearest file wins": {"main.cl": "#include \"sub/a.h\"" + Store, "sub/a.h": "#include \"b.h\"", "sub/b.h": "#include <c.h>",
			"b.h": one, "lib dir/b.h": one, "sub/c.h": one, "c.h": one, "lib dir/c.h": seven},
		"a name from a macro": {"main.cl": "#include \"names.h\"\n#include PART" + Store, "names.h": "#define PART \"a b.h\"", "a b.h": seven},
		"a name that macros put together": {"ops/add_int.h": "#include \"../v.h\"", "v.h": seven, "ops/add_float.h": one,
			"main.cl": "#define S(x) #x\n#define NAME(t) S(ops/add_##t.h)\n#include NAME(int)" + Store},
		"a file that is never reached": {"main.cl": "#if 0\n#include \"utf16.h\"\n#include \"sub\"\n#include \"none.h\"\n#endif\n" + seven + Store,
			"utf16.h": "\xff\xfe", "sub/a.h": ""},
	}
}

// Local gives those that need a compiler that reads the files itself.
func Local() map[string]Tree {
	return map[string]Tree{
		"__has_include in a macro": {"config.h": seven,
			"main.cl": "#define S(x) #x\n#define HAS(x) __has_include(S(x.h))\n#if HAS(config)\n#include S(config.h)\n#else\n" + one + "#endif" + Store},
		"#include_next": {"main.cl": "#include <a.h>" + Store, "lib dir/a.h": "#include_next <a.h>", "a.h": seven},
		"odd spelling":  {"main.cl": "#warning kernels/*.cl\n%:inc\\\nlude \"a.h\"" + Store, "a.h": seven},
	}
}

// Linked gives those that need a disk.
func Linked() map[string]Tree {
	return map[string]Tree{
		".. through a link": {"main.cl": "#include \"lib/a.h\"" + Store, "lib": "->vendor/lib", "vendor/lib/a.h": "#include \"../c.h\"\n",
			"vendor/c.h": seven, "c.h": one},
		"#pragma once through a link": {"a.h": "#pragma once\n+ 6\n", "b.h": "->a.h",
			"main.cl": "enum { V = 1\n#include \"a.h\"\n#include \"b.h\"\n};" + Store},
		"a macro's name through links": {"1/sub/a.h": seven, "new": "->1", "old": "->1",
			"main.cl": "#define S(x) #x\n#include S(new/sub/a.h)\n#include S(old/sub/a.h)" + Store},
		"a main file that is a link": {"main.cl": "->sub/real.cl", "sub/real.cl": "#include \"a.h\"" + Store, "a.h": seven, "sub/a.h": one},
		"an absolute path":           {"main.cl": "#include \"$DIR/sub/a.h\"" + Store, "sub/a.h": "#include \"../c.h\"", "c.h": seven},
	}
}

// Write puts the tree in a new folder, whose path has a space and an accent and stands in for $DIR.
func (tree Tree) Write(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mes données")
	for name, text := range tree {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(text, "->"); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(strings.ReplaceAll(text, "$DIR", dir)), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// FS gives the tree as a file system.
func (tree Tree) FS() fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range tree {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}
