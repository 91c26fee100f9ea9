package hosttest

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/includetest"
	"github.com/gocl/gocl/gocl/internal/process"
)

// useCache builds, runs and closes with its cache in dir, and reports whether the program came from there.
func useCache(t *testing.T, dir string) bool {
	t.Helper()
	device := must(gocl.Open(gocl.WithCacheDir(dir)))
	defer device.Close()
	checkDivide(t, must(must(device.Build(t.Context(), source)).Kernel("divide")))
	return device.Stats().DiskCacheHits > 0
}

// filledCache returns a cache folder and its one entry.
func filledCache(t *testing.T) (dir, entry string) {
	dir = filepath.Join(t.TempDir(), "caché with spaces")
	if useCache(t, dir) || !useCache(t, dir) {
		t.Fatal("want a miss, then a hit")
	}
	return dir, onlyEntry(t, dir)
}

func onlyEntry(t *testing.T, dir string) string {
	t.Helper()
	files := must(os.ReadDir(dir))
	if len(files) != 1 || filepath.Ext(files[0].Name()) != ".bin" {
		t.Fatalf("want one entry, got %v", files)
	}
	return filepath.Join(dir, files[0].Name())
}

func TestCacheIsPrivate(t *testing.T) {
	dir, entry := filledCache(t)
	for _, path := range []string{dir, entry} {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
}

func TestAFolderThatOthersCanWriteIsNotTrusted(t *testing.T) {
	dir, _ := filledCache(t)
	for _, mode := range []fs.FileMode{0o770, 0o707} {
		must(0, os.Chmod(dir, mode))
		if useCache(t, dir) {
			t.Errorf("an entry was used under mode %v", mode)
		}
	}
}

func TestTheCacheIsWrittenBeforeBuildReturns(t *testing.T) {
	dir := t.TempDir()
	device := must(gocl.Open(gocl.WithCacheDir(dir)))
	defer device.Close()
	must(device.Build(t.Context(), source))
	onlyEntry(t, dir)
}

func TestDamagedEntriesAreRebuilt(t *testing.T) {
	dir, entry := filledCache(t)
	good := must(os.ReadFile(entry))
	half := len(good) / 2
	flipped := func(at int) []byte {
		data := bytes.Clone(good)
		data[at] ^= 0x10
		return data
	}
	for name, data := range map[string][]byte{
		"empty":              nil,
		"cut in its head":    good[:5],
		"cut in half":        good[:half],
		"one byte short":     good[:len(good)-1],
		"one byte long":      append(bytes.Clone(good), 0),
		"first byte flipped": flipped(0),
		"middle flipped":     flipped(half),
		"last byte flipped":  flipped(len(good) - 1),
		"half written":       slices.Concat(good[:half], make([]byte, len(good)-half)),
	} {
		t.Run(name, func(t *testing.T) {
			must(0, os.WriteFile(entry, data, 0o600))
			if useCache(t, dir) {
				t.Error("the damaged entry was used")
			}
			if !useCache(t, dir) {
				t.Error("the entry was not replaced")
			}
		})
	}
}

func TestAnotherProgramsEntryIsRebuilt(t *testing.T) {
	dir, entry := filledCache(t)
	otherDir := t.TempDir()
	device := must(gocl.Open(gocl.WithCacheDir(otherDir)))
	must(device.Build(t.Context(), strings.Replace(source, "/ b", "* b", 1)))
	device.Close()
	must(0, os.Rename(onlyEntry(t, otherDir), entry))
	if useCache(t, dir) {
		t.Error("the other program was used")
	}
}

func TestReadOnlyCacheIsHarmless(t *testing.T) {
	if process.IsChild() {
		filled, empty := os.Getenv("FILLED"), os.Getenv("EMPTY")
		if os.Mkdir(filepath.Join(empty, "probe"), 0o700) == nil {
			t.Fatal("the folder is writable")
		}
		if !useCache(t, filled) {
			t.Error("a read-only entry was not used")
		}
		for _, dir := range []string{empty, filepath.Join(empty, "new"), filepath.Join(os.DevNull, "new")} {
			if useCache(t, dir) {
				t.Errorf("a hit in %s", dir)
			}
		}
		return
	}
	filled, entry := filledCache(t)
	empty := t.TempDir()
	for path, mode := range map[string]fs.FileMode{filled: 0o500, entry: 0o400, empty: 0o500} {
		must(0, os.Chmod(path, mode))
		defer func() { must(0, os.Chmod(path, 0o700)) }()
	}
	child := process.Child{Env: []string{"FILLED=" + filled, "EMPTY=" + empty}}
	if os.Geteuid() == 0 {
		child.Wrapper = []string{"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"} // or root writes anyway
	}
	child.Run(t)
}

func TestProcessesShareACache(t *testing.T) {
	if process.IsChild() {
		// Removing the entry keeps some processes writing it while others read.
		dir := os.Getenv("SHARED")
		for round := range 4 {
			if useCache(t, dir) && round%2 == 1 {
				for _, entry := range must(filepath.Glob(filepath.Join(dir, "*.bin"))) {
					os.Remove(entry)
				}
			}
		}
		return
	}
	dir := filepath.Join(t.TempDir(), "new")
	var done sync.WaitGroup
	for i := range 4 {
		done.Go(func() {
			t.Run(fmt.Sprint(i), func(t *testing.T) { process.Child{Env: []string{"SHARED=" + dir}}.Run(t) })
		})
	}
	done.Wait()
	useCache(t, dir) // the last process may have removed the entry
	if !useCache(t, dir) {
		t.Error("the cache no longer works")
	}
	onlyEntry(t, dir)
}

// go test reads this log to decide whether a result in its own cache still holds.
func TestGoTestLearnsWhatABuildDependsOn(t *testing.T) {
	if process.IsChild() {
		device := must(gocl.Open())
		must(device.BuildFile(t.Context(), os.Getenv("FOLDER")+"/main.cl", gocl.IncludeDir(os.Getenv("FOLDER")+"/lib"), gocl.CompileOnly()))
		return
	}
	dir := must(filepath.EvalSymlinks(includetest.Tree{"main.cl": `#include "a.h"`, "lib/a.h": "void f(void) {}"}.Write(t)))
	process.Child{Args: []string{"-test.testlogfile=" + dir + "/log"}, Env: []string{"FOLDER=" + dir}}.Run(t)
	log := string(must(os.ReadFile(dir + "/log")))
	for _, line := range []string{"stat " + dir + "/main.cl", "stat " + dir + "/lib/a.h", "stat " + dir + "/a.h", "getenv GOCL_CHECK"} {
		if !strings.Contains(log, line+"\n") {
			t.Errorf("%q is not in:\n%s", line, log)
		}
	}
}
