package installtest

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// checkOneComplaint checks that a build fails with one error, which has the given words.
func checkOneComplaint(t *testing.T, importer shell, isComplaint func(line string) bool, words string) {
	t.Helper()
	out, err := importer.try("go", "build")
	complaints := slices.DeleteFunc(strings.Split(out, "\n"), func(line string) bool { return !isComplaint(line) })
	complaints = slices.Compact(complaints) // each unit of the engine may say it
	if err == nil || len(complaints) != 1 || !strings.Contains(complaints[0], words) {
		t.Errorf("want one error that says %q, got %v:\n%s", words, err, out)
	}
}

func checkWithoutCgo(t *testing.T, importer shell) {
	isComplaint := func(line string) bool { return !strings.HasPrefix(line, "#") }
	checkOneComplaint(t, importer.with("CGO_ENABLED=0"), isComplaint, "CGO_ENABLED")
}

func checkWithoutHeaders(t *testing.T, importer shell) {
	// The compiler gets its usual folders, but as links to everything in them except CL/.
	flags := "-nostdinc"
	_, search, _ := strings.Cut(shell{t: t, env: []string{"LC_ALL=C"}}.run("g++", "-xc++", "-E", "-v", os.DevNull), "<...> search starts here:")
	search, _, _ = strings.Cut(search, "End of search list")
	for dir := range strings.FieldsSeq(search) {
		links := t.TempDir()
		entries, err := os.ReadDir(dir)
		check(t, err)
		for _, entry := range entries {
			if entry.Name() != "CL" {
				check(t, os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(links, entry.Name())))
			}
		}
		flags += " -isystem " + links
	}
	isComplaint := func(line string) bool { return strings.Contains(line, ": error:") }
	checkOneComplaint(t, importer.with("CGO_CXXFLAGS="+flags), isComplaint, "opencl-c-headers")
}

func checkAStaticBinary(t *testing.T, importer shell) {
	importer.run("go", "build", "-o", "static", "-ldflags=-linkmode external -extldflags -static")
	if out, err := importer.try("./static"); !strings.Contains(out, "linked statically") {
		t.Errorf("got %v:\n%s", err, out)
	}
}

// checkWithoutADevice takes an importer that is built.
func checkWithoutADevice(t *testing.T, importer shell) {
	binary, err := elf.Open(filepath.Join(importer.dir, "importer"))
	check(t, err)
	defer binary.Close()
	libraries, err := binary.ImportedLibraries()
	check(t, err)
	if strings.Contains(strings.Join(libraries, " "), "OpenCL") {
		t.Errorf("the program would not start without a loader: it needs %v", libraries)
	}

	withDriver, err := filepath.Abs(root + "/.ci/with-driver")
	check(t, err)
	for _, test := range []struct{ name, variable, remedy string }{
		{"no loader", "GOCL_LOADER=libNoOpenCL.so.1", "ocl-icd-libopencl1"},
		{"no driver", "OCL_ICD_VENDORS=" + t.TempDir(), "pocl-opencl-icd"},
		{"unwritable PoCL cache", "POCL_CACHE_DIR=" + os.DevNull + "/cache", "POCL_CACHE_DIR"},
	} {
		out := importer.run(withDriver, "pocl", "env", test.variable, "./importer")
		if !strings.Contains(out, "[] true gocl: ") || !strings.Contains(out, test.remedy) {
			t.Errorf("%s: want ErrNoDevice that names %s, got %q", test.name, test.remedy, out)
		}
	}
}
