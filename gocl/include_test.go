package gocl_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/includetest"
)

func wantAnswer(t *testing.T, want int32) func(*gocl.Program, error) *gocl.Program {
	return func(p *gocl.Program, err error) *gocl.Program {
		t.Helper()
		wantSame(t, []int32{answerOf(t, p, err)}, []int32{want})
		return p
	}
}

func TestTheCompilerDecidesWhatIsIncluded(t *testing.T) {
	trees := includetest.Portable()
	maps.Copy(trees, includetest.Local())
	maps.Copy(trees, includetest.Linked())
	for name, tree := range trees {
		t.Run(name, func(t *testing.T) {
			if runtime.GOOS == "windows" && strings.Contains(name, "link") {
				t.Skip("Windows makes symbolic links only with a privilege, and Wine 8 makes none")
			}
			dir := tree.Write(t)
			p := wantAnswer(t, 7)(device(t).BuildFile(ctx, dir+"/main.cl", gocl.IncludeDir(dir+"/lib dir")))
			mustDo(t, os.RemoveAll(dir))
			wantAnswer(t, 7)(device(t).Build(ctx, p.Source()))
			if includetest.Linked()[name] == nil {
				wantAnswer(t, 7)(device(t).BuildFS(ctx, tree.FS(), "main.cl", gocl.IncludeDir("lib dir")))
			}
		})
	}
}

func TestAnEditedHeaderIsNeverServedStale(t *testing.T) {
	for name, include := range map[string]string{
		"literal":            `#include "a.h"`,
		"computed":           "#define A \"a.h\"\n#include A",
		"computed, absolute": "#define A \"$DIR/a.h\"\n#include A",
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(includetest.Tree{"main.cl": include + includetest.Store}.Write(t))
			source, d := string(must(os.ReadFile("main.cl"))), ownDevice(t, gocl.WithCacheDir(t.TempDir()))
			for _, v := range []int32{1, 2, 1} {
				mustDo(t, os.WriteFile("a.h", fmt.Append(nil, "#define V ", v), 0o600))
				wantAnswer(t, v)(d.BuildFile(ctx, "main.cl"))
				wantSame(t, must(gocl.ExecuteAs[int32](source, "k", gocl.Best, gocl.Best, gocl.Task())), []int32{v})
			}
		})
	}
}

func TestASavedSourceCanIncludeMore(t *testing.T) {
	t.Chdir(includetest.Tree{"lib/a.h": "#define A 5"}.Write(t))
	source := must(device(t).Build(ctx, "#include <a.h>", gocl.IncludeDir("lib"))).Source() + "#include \"b.h\"" + includetest.Store
	mustDo(t, os.RemoveAll("lib"))
	for _, v := range []int32{1, 2} {
		mustDo(t, os.WriteFile("b.h", fmt.Append(nil, "#define V A + ", v), 0o600))
		wantAnswer(t, 5+v)(device(t).Build(ctx, wantAnswer(t, 5+v)(device(t).Build(ctx, source)).Source()))
	}
}

func TestAHeaderThatAMacroNamesByItsWholePathSeesIncludeDir(t *testing.T) {
	dir := includetest.Tree{"user/a.h": "#include <b.h>", "lib/b.h": "#define V 7"}.Write(t)
	wantAnswer(t, 7)(device(t).Build(ctx, "#include A"+includetest.Store, gocl.Define("A", `"`+dir+`/user/a.h"`), gocl.IncludeDir(dir+"/lib")))
}

func TestHardLinksAreOneFileAndTheMainFileMayHaveAnyName(t *testing.T) {
	main := `/m"??-.cl`
	if runtime.GOOS == "windows" { // which allows neither " nor ?
		main = `/m' #%.cl`
	}
	dir := includetest.Tree{"a.h": "#pragma once\n+ 6\n", main: "enum { V = 1\n#include \"a.h\"\n#include \"b.h\"\n};" + includetest.Store}.Write(t)
	mustDo(t, os.Link(dir+"/a.h", dir+"/b.h"))
	want := int32(7)
	if runtime.GOOS == "windows" { // where a compiler may tell files by their names; this one reads them itself
		p, err := device(t).Build(ctx, "enum { V = 1\n#include A\n#include B\n};"+includetest.Store,
			gocl.Define("A", `"`+dir+`/a.h"`), gocl.Define("B", `"`+dir+`/b.h"`))
		want = answerOf(t, p, err)
	}
	wantAnswer(t, want)(device(t).BuildFile(ctx, dir+main))
}

func TestAHeaderInTheWorkingFolderIsUnseen(t *testing.T) {
	t.Chdir(includetest.Tree{"a.h": "#define V 1"}.Write(t))
	tree, d := includetest.Tree{"main.cl": "#if __has_include(<a.h>)\n#include <a.h>\n#else\n#define V 7\n#endif" + includetest.Store}, ownDevice(t)
	for range 2 {
		wantAnswer(t, 7)(d.BuildFS(ctx, tree.FS(), "main.cl"))
	}
	wantSame(t, []int64{d.Stats().Builds}, []int64{1})
}

func TestANewHeaderHidesOneFurtherAway(t *testing.T) {
	dir := includetest.Tree{"main.cl": `#include "a.h"` + includetest.Store, "lib/a.h": "#define V 1"}.Write(t)
	wantAnswer(t, 1)(device(t).BuildFile(ctx, dir+"/main.cl", gocl.IncludeDir(dir+"/lib")))
	mustDo(t, os.WriteFile(dir+"/a.h", []byte("#define V 2"), 0o600))
	wantAnswer(t, 2)(device(t).BuildFile(ctx, dir+"/main.cl", gocl.IncludeDir(dir+"/lib")))
}

func TestTheWorkingFolderHidesNoHeader(t *testing.T) {
	t.Chdir(includetest.Tree{"a.h": "#define V 1", "b.h": "#define W 1"}.Write(t))
	tree := includetest.Tree{"main.cl": "#include \"a.h\"\n#include <b.h>" + includetest.Store, "lib/a.h": "#define V (3 + W)", "lib/b.h": "#define W 4"}
	wantAnswer(t, 7)(device(t).BuildFS(ctx, tree.FS(), "main.cl", gocl.IncludeDir("lib")))
}

func setTempDir(t *testing.T, dir string) {
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
}

func TestPathsMayBeInAnyScript(t *testing.T) {
	const name = "ядро核🙂" // in none of Windows's old code pages
	dir := includetest.Tree{
		name + ".cl":             "#include <" + name + ".h>" + includetest.Store,
		name + "/" + name + ".h": "#define V 7",
	}.Write(t) + "/" + name
	setTempDir(t, dir)
	t.Setenv("GOCL_CACHE", dir+"/cache")
	for _, hits := range []int64{0, 1} {
		d := must(gocl.Open())
		wantAnswer(t, 7)(d.BuildFile(ctx, dir+".cl", gocl.IncludeDir(dir)))
		wantSame(t, []int64{d.Stats().DiskCacheHits}, []int64{hits})
		mustDo(t, d.Close())
	}
	wantSame(t, []int{len(must(os.ReadDir(dir + "/cache")))}, []int{1})
}

func TestIncludesNeedNoPlainTemporaryFolderAndLeaveNothingThere(t *testing.T) {
	tree := includetest.Tree{"main.cl": "#include <a.h>" + includetest.Store, "a.h": "#define V N"}
	plain := t.TempDir()
	for i, dir := range []string{plain, tree.Write(t), filepath.Join(plain, "missing")} {
		setTempDir(t, dir)
		p, err := ownDevice(t).BuildFS(ctx, tree.FS(), "main.cl", gocl.Define("N", i))
		if runtime.GOOS == "windows" && i == 2 { // which has no /tmp to turn to
			wantError(t, err, "needs a temporary folder", filepath.ToSlash(dir))
		} else {
			wantAnswer(t, int32(i))(p, err)
		}
	}
	if left := must(filepath.Glob(plain + "/gocl-*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAnObjectIsLinkedWithTheHeadersThatItWasBuiltFrom(t *testing.T) {
	dir := includetest.Tree{"main.cl": "#include \"a.h\"\nkernel void k(global T* out) { *out = 7; }", "a.h": "typedef int T;"}.Write(t)
	object := must(device(t).BuildFile(ctx, dir+"/main.cl", gocl.CompileOnly()))
	mustDo(t, os.WriteFile(dir+"/a.h", []byte("typedef float T;"), 0o600))
	if device(t).Info().PlatformName != "rusticl" { // Mesa 22.3 cannot link
		wantAnswer(t, 7)(device(t).Link(ctx, []*gocl.Program{object}))
	}
}
