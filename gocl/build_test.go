package gocl_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gocl/gocl/gocl"
)

// answerOf runs the kernel k(global int* out) of a program.
func answerOf(t *testing.T, p *gocl.Program, err error) int32 {
	t.Helper()
	mustDo(t, err)
	out := []int32{0}
	mustDo(t, must(p.Kernel("k")).Run(ctx, gocl.Task(), out))
	return out[0]
}

func firstDiagnostic(t *testing.T, err error) string {
	t.Helper()
	var build *gocl.BuildError
	if !errors.As(err, &build) || len(build.Diagnostics) == 0 || build.Log == "" {
		t.Fatalf("got %v, want a BuildError with diagnostics", err)
	}
	d := build.Diagnostics[0]
	wantError(t, err, d.String())
	return fmt.Sprintf("%s:%d:%d %s", d.File, d.Line, d.Column, d.Severity)
}

var project = map[string]string{
	"src/main.cl":   "#include \"lib/a.h\"\n#include <once.h>\n#ifdef BROKEN\n#include \"missing.h\"\n#else\n#include <once.h>\n#endif\nkernel void k(global int* out) { *out = a() + b() + once() + EXTRA; }",
	"src/lib/a.h":   "// déjà vu\n#ifndef A_H\n#define A_H\n#include \"../../b.h\"\nint a(void) { return \\\n 1; }\n#endif",
	"b.h":           "#ifndef B_H\n#define B_H\n#include \"src/lib/a.h\"\nint b(void) { return 20 + B; }\n#endif\n",
	"extern/once.h": "#pragma once\nint once(void) { return 300; }",
}

func TestIncludesFromAFileSystem(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range project {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	build := func(flags string) (*gocl.Program, error) {
		return device(t).BuildFS(ctx, files, "src/main.cl", gocl.IncludeDir("extern"), gocl.Flags(flags))
	}
	p, err := build("-DB=0 -D EXTRA='2000 + 2000'")
	wantSame(t, []int32{answerOf(t, p, err)}, []int32{4321})
	wantSame(t, []string{
		firstDiagnostic(t, errorOf(build("-DEXTRA"))), firstDiagnostic(t, errorOf(build("-DB"))), firstDiagnostic(t, errorOf(build("-DB -DEXTRA -DBROKEN"))),
	}, []string{"b.h:4:27 error", "src/main.cl:8:62 error", "src/main.cl:4:10 error"})
	wantError(t, errorOf(device(t).BuildFS(ctx, files, "nothing.cl")), "nothing.cl", "no such file")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mes données")
	for name, text := range project {
		path := filepath.Join(dir, name)
		mustDo(t, os.MkdirAll(filepath.Dir(path), 0o700))
		mustDo(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), 0o600))
	}
	main, include := filepath.Join(dir, "src/main.cl"), gocl.Flags(`-I "`+filepath.Join(dir, "extern")+`" -DB=0`)
	p, err := device(t).BuildFile(ctx, main, include, gocl.Define("EXTRA", -21))
	wantSame(t, []int32{answerOf(t, p, err)}, []int32{300})
	wantSame(t, []string{firstDiagnostic(t, errorOf(device(t).BuildFile(ctx, main, include)))}, []string{filepath.ToSlash(main) + ":8:62 error"})
}

func TestBuildErrorsPointIntoTheUsersSource(t *testing.T) {
	err := errorOf(device(t).Build(ctx, "\nkernel void k() {\n  oops;\n}", gocl.Define("A", 1), gocl.Define("B", 2)))
	wantSame(t, []string{firstDiagnostic(t, err)}, []string{"<source>:3:3 error"})
	wantError(t, errorOf(device(t).Build(ctx, common, gocl.Flags("-no-such-option"))), "-no-such-option")
}

func TestDefinesBecomeLiteralsAndStayOnTheirLine(t *testing.T) {
	p, err := device(t).Build(ctx, "kernel void k(global int* out) { *out = F / 4 * 10 + 1-N + YES + TWICE(100) + isinf(BIG); }",
		gocl.Define("F", float32(2)), gocl.Define("N", -10), gocl.Define("YES", true), gocl.Define("TWICE(x)", "(2 * (x))"), gocl.Define("BIG", math.Inf(1)))
	wantSame(t, []int32{answerOf(t, p, err)}, []int32{218})
	for _, bad := range []gocl.BuildOption{
		gocl.Define("A", "1\nkernel void evil() {}"), gocl.Define("A", `1 \`), gocl.Define("A", "/*"), gocl.Define("A B", 1), gocl.Define("A", nil),
	} {
		wantError(t, errorOf(device(t).Build(ctx, common, bad)), "cannot define")
	}
}

func TestDefinesKeepTheirTypes(t *testing.T) {
	p, err := device(t).Build(ctx, `
		#if L < 0 && U > 0
		kernel void k(global int* out) { *out = sizeof(L) * 10000 + sizeof(U) * 1000 + sizeof(I) * 100 + sizeof(M) * 10 + (U << 40 > 0); }
		#endif`,
		gocl.Define("L", int64(-1)), gocl.Define("U", uint64(1)), gocl.Define("I", 1), gocl.Define("M", int32(math.MinInt32)))
	wantSame(t, []int32{answerOf(t, p, err)}, []int32{88441})
}

func TestSourcesPastTheLimitsAreRefused(t *testing.T) {
	wide := fstest.MapFS{}
	for i := range 40 {
		wide[fmt.Sprint(i)] = &fstest.MapFile{Data: []byte(fmt.Sprintf("#include \"%d\"\n", i+1) + strings.Repeat(" ", 1<<20))}
	}
	wantError(t, errorOf(device(t).BuildFS(ctx, wide, "0")), "is over 33554432 bytes")
	wantError(t, errorOf(device(t).Build(ctx, strings.Repeat(" ", 32<<20+1))), "the limit is 33554432")
	wantError(t, errorOf(device(t).BuildFS(ctx, fstest.MapFS{"0": {Data: []byte(`#include "0"`)}}, "0")), "nested too deeply")
}

func TestSavedProgramsKeepTheirSignatures(t *testing.T) {
	saved := must(must(device(t).Build(ctx, cells)).Binary())
	d := ownDevice(t)
	k, all := must(must(d.BuildBinary(ctx, saved)).Kernel("weigh")), []cell{{Tag: 3}, {}}
	mustDo(t, k.Run(ctx, gocl.Over(2), all, cell{}))
	wantSame(t, []float32{all[0].Weight}, []float32{3})
	wantError(t, k.Run(ctx, gocl.Task(), all, struct{ At gocl.Float3 }{}), "field At")
	wantError(t, errorOf(d.BuildBinary(ctx, saved[:len(saved)/2])), "cut short or damaged")
	saved[len(saved)/2] ^= 1
	wantError(t, errorOf(d.BuildBinary(ctx, saved)), "cut short or damaged")
	wantError(t, errorOf(d.BuildBinary(ctx, nil)), "not a program that gocl saved")
}

// Version 1 had the same layout, and kept facts that can be false.
func TestFactsInAVersion1ProgramAreIgnored(t *testing.T) {
	saved := must(must(device(t).Build(ctx, "kernel void k(global int* only) { only[get_global_id(0)] = 2; }")).Binary())
	saved[len("goclprog")] = 1
	const onlyIndexedAndRead = 3
	saved[bytes.LastIndex(saved, []byte("int*"))+len("int*")+5*8] = onlyIndexedAndRead
	sum := fnv.New64a()
	sum.Write(saved[:len(saved)-8])
	binary.LittleEndian.PutUint64(saved[len(saved)-8:], sum.Sum64())
	p, err := device(t).BuildBinary(ctx, saved)
	wantSame(t, []int32{answerOf(t, p, err)}, []int32{2})
}

func TestTheDiskCacheServesAnotherDevice(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new folder")
	for _, want := range [][]int64{{1, 0, 1}, {0, 1, 1}} {
		d := ownDevice(t, gocl.WithCacheDir(dir))
		for range 2 {
			p, err := d.Build(ctx, "kernel void k(global int* out) { *out = 6; }")
			wantSame(t, []int32{answerOf(t, p, err)}, []int32{6})
		}
		stats := d.Stats()
		wantSame(t, []int64{stats.Builds, stats.DiskCacheHits, stats.CacheHits}, want)
		mustDo(t, d.Close())
	}
	if runtime.GOOS != "windows" { // which has no modes
		wantSame(t, []os.FileMode{must(os.Stat(dir)).Mode().Perm()}, []os.FileMode{0o700})
	}
}

func TestSeparateCompileAndLink(t *testing.T) {
	d := device(t)
	library := must(d.Build(ctx, "int triple(int x) { return 3 * x; } kernel void nine(global int* out) { *out = triple(3); }", gocl.CompileOnly()))
	user := must(d.Build(ctx, "typedef int count; int triple(int); kernel void k(global count* out) { *out = triple(5); }", gocl.CompileOnly()))
	p, err := d.Link(ctx, []*gocl.Program{library, user})
	wantError(t, errorOf(user.Kernel("k")), "link it")
	wantError(t, errorOf(d.Link(ctx, nil)), "nothing to link")
	if err != nil && d.Info().PlatformName == "rusticl" {
		// Mesa 22.3 cannot link what it has compiled.
		wantError(t, err, "link failed", "Conflicting SPIR-V versions")
		return
	}
	wantSame(t, []int32{answerOf(t, p, err)}, []int32{15})
	wantError(t, must(p.Kernel("k")).Run(ctx, gocl.Task(), random(1)), "float32 does not match int")
	wantError(t, errorOf(d.Link(ctx, []*gocl.Program{p})), "not built as compile-only")
}

func TestNamesOfBuiltInFunctionsCanNameKernelsAndParameters(t *testing.T) {
	k := kernel(t, "kernel void step(global float* length, float mix) { *length = mix; }", "step")
	wantError(t, k.Run(ctx, gocl.Task(), 1, 1), "gocl: step: argument 1 (length float*)")
}

func TestAnUnknownBuiltinKernelIsUnsupported(t *testing.T) {
	err := errorOf(device(t).BuildBuiltin(ctx, "no.such.kernel"))
	wantKind(t, err, gocl.ErrUnsupported)
	wantError(t, err, "no.such.kernel")
}
