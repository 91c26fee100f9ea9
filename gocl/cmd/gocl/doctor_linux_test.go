package main

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestDevicesPointsToTheDoctor(t *testing.T) {
	s := newShell(t, nil)
	s.with("OCL_ICD_FILENAMES=", "OCL_ICD_VENDORS="+s.dir).fails("devices", 1, "gocl doctor")
}

func TestDoctorNamesEachFaultAndItsRemedy(t *testing.T) {
	s := newShell(t, map[string]string{
		"empty/README":      "",
		"gone/gone.icd":     "/nowhere/libgone.so\n",
		"windows/dos.icd":   "libpocl.so.2\r\n",
		"foreign/maths.icd": "libm.so.6\n",
		"pocl/pocl.icd":     "libpocl.so.2\n",
		"file":              "",
	})
	if err := os.Chmod(s.path("empty"), 0o770); err != nil {
		t.Fatal(err)
	}
	unwritable := s.path("file/cache") // even for root
	// CUDA's loader finds a folder only if its name ends in a slash.
	only := func(dir string) string { return "OCL_ICD_VENDORS=" + s.path(dir) }
	for _, c := range []struct {
		env     string
		code    int
		phrases []string
	}{
		{"GOCL_LOADER=libnothing.so", 1, []string{"failure loader libnothing.so", "unset GOCL_LOADER"}},
		{only("empty"), 1, []string{"failure driver no .icd file in " + s.path("empty"), "unset OCL_ICD_VENDORS", "to run on the CPU"}},
		{only("gone"), 1, []string{"gone.icd: /nowhere/libgone.so", "reinstall that driver"}},
		{only("gone/gone.icd"), 1, []string{"gone.icd: /nowhere/libgone.so"}},
		{only("windows"), 1, []string{`dos.icd: it holds "libpocl.so.2\r\n"`}},
		{only("foreign"), 1, []string{"maths.icd", "undefined symbol"}},
		{"GOCL_CACHE=" + unwritable, 0, []string{"warning cache " + unwritable, "set GOCL_CACHE"}},
		{"GOCL_DEVICE=abacus", 1, []string{"failure default", "abacus", "unset GOCL_DEVICE"}},
		{"GOCL_CACHE=" + s.path("empty"), 0, []string{"warning cache", "can be written by others", "chmod go-w"}},
		{only("pocl") + "/\nPATH=" + s.path("empty"), 1, []string{"failure device", "without a linker", "fix: install binutils"}},
		{only("pocl") + "/\nPOCL_CACHE_DIR=" + unwritable, 1, []string{"failure PoCL cache", "set POCL_CACHE_DIR"}},
	} {
		code, stdout, _ := s.with("OCL_ICD_FILENAMES=", "GOCL_DEVICE=").with(strings.Split(c.env, "\n")...).run("doctor")
		if code != c.code {
			t.Errorf("%s: exit code %d\n%s", c.env, code, stdout)
		}
		s.holds(strings.Join(strings.Fields(stdout), " "), c.phrases...)
	}
}

func TestDoctorFullFailsIfACheckDoes(t *testing.T) {
	// PoCL adds these options to every build, and no kernel but the checks' own has this word.
	s := newShell(t, map[string]string{"only/pocl.icd": "libpocl.so.2\n"})
	s = s.with("OCL_ICD_FILENAMES=", "OCL_ICD_VENDORS="+s.path("only")+"/", "GOCL_DEVICE=", "POCL_EXTRA_BUILD_FLAGS=-Dround_number=1")
	code, stdout, _ := s.run("doctor -full -timeout 1h")
	if s.holds(stdout, "ran a kernel", "### Failed: first kernel, on the plain paths", "| not run "); code != 1 {
		t.Errorf("exit code %d", code)
	}
}

var machines = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}

func TestDoctorNamesADriverThatCrashes(t *testing.T) {
	if target, _ := exec.Command("cc", "-dumpmachine").Output(); !strings.HasPrefix(string(target), machines[runtime.GOARCH]+"-") {
		t.Skip("there is no C compiler for this processor")
	}
	s := newShell(t, map[string]string{"bad.c": "__attribute__((constructor)) void start(void) { __builtin_trap(); }"})
	if output, err := exec.Command("cc", "-shared", "-o", s.path("libbad.so"), s.path("bad.c")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	s.write("vendors/bad.icd", s.path("libbad.so"))
	code, stdout, _ := s.with("GOCL_ISOLATE=", "OCL_ICD_FILENAMES=", "OCL_ICD_VENDORS="+s.path("vendors")+"/").run("doctor")
	if s.holds(stdout, "bad.icd: crashed", "they cannot be listed: crashed"); code != 1 {
		t.Errorf("exit code %d", code)
	}
}
