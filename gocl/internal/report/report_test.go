package report

import (
	"encoding/json"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/doctor"
	"github.com/gocl/gocl/gocl/internal/selftest"
)

func TestFoldersAndNamesAreHidden(t *testing.T) {
	unix := identity{user: "nvidia", host: "lab7", home: "/home/nvidia", temporary: "/tmp", working: "/srv/merger"}.
		hider([]string{"POCL_CACHE_DIR=/scratch/acme corp/", "OCL_ICD_VENDORS=/etc/OpenCL/vendors", "GOCL_CACHE=off"})
	windows := identity{user: "Zoë Doe", home: `C:\Users\Zoë Doe`, temporary: `D:\Zoë's\Temp`}.hider(nil)
	for _, c := range []struct {
		hide       func(string) string
		text, want string
	}{
		{unix, "chmod go-w /home/nvidia/.cache/gocl", "chmod go-w ~/.cache/gocl"},
		{unix, "/scratch/acme corp/a and /srv/merger/b.cl:1", "$POCL_CACHE_DIR/a and $PWD/b.cl:1"},
		{unix, "/home/builder/go/x.go /Users/bob/y /data/nvidia/lib.so", "~/go/x.go ~/y /data/USER/lib.so"},
		{unix, "lab7.example.com:22 is off, not lab77", "HOST.example.com:22 is off, not lab77"},
		{unix, "/etc/OpenCL/vendors/nvidia.icd names libnvidia-opencl.so.1", "/etc/OpenCL/vendors/nvidia.icd names libnvidia-opencl.so.1"},
		{windows, `c:\users\zoë doe\AppData/gocl`, `~\AppData/gocl`},
		{windows, `C:/Users/Zoë Doe/AppData and C:/users/bob/b`, `~/AppData and ~/b`},
		{windows, `C:\Users\ZOEDOE~1\a.dll, D:\Zoë's\Temp\k.cl, E:\Zoë Doe\b`, `~\a.dll, $TMPDIR\k.cl, E:\USER\b`},
	} {
		if got := c.hide(c.text); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestSettingsShowOnlyHarmlessValues(t *testing.T) {
	got := settings([]string{
		"TOKEN=abc", "POCL_REMOTE0_PARAMETERS=server", "GOCL_DEVICE=1:0", "GOCL_CACHE=work/cache", "OCL_ICD_FILENAMES=",
		"RUSTICL_ENABLE=iris,radeonsi", "CUDA_VISIBLE_DEVICES=GPU-8932f937-d72c-4106-c12f-20bd9faed9f6",
	})
	want := "CUDA_VISIBLE_DEVICES=(set) GOCL_CACHE=(set) GOCL_DEVICE=1:0 POCL_REMOTE0_PARAMETERS=(set) RUSTICL_ENABLE=iris,radeonsi"
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("got %q", got)
	}
}

func TestAReportOfAFailure(t *testing.T) {
	examination := &doctor.Examination{
		System:   "Plan 9",
		Default:  &gocl.DeviceInfo{Name: "Abacus", Type: gocl.GPU, PlatformName: "Beads", DriverVersion: "2.1"},
		Findings: []doctor.Finding{{Status: doctor.Warning, Subject: "cache", Detail: "/u/alice/c", Remedy: "chmod go-w /u/alice/c"}},
	}
	ok, lacks := selftest.Outcome{Status: selftest.Passed}, selftest.Outcome{Status: selftest.Unsupported}
	checks := []selftest.Result{
		{Check: "images", Plain: lacks, Fast: lacks},
		{Check: "chains", Plain: ok, Fast: ok},
		{Check: "fills", Plain: ok, Fast: selftest.Outcome{Status: selftest.Failed, Detail: "crashed\n```\n/u/alice/x.go"}},
	}
	build := func(checks []selftest.Result) Report {
		return newReport(examination, checks, []string{"GOCL_CACHE=/u/alice/c"}, identity{home: "/u/alice"})
	}
	r := build(checks)
	asJSON, err := json.Marshal(r)
	if err != nil || r.Passed || strings.Contains(r.Markdown()+string(asJSON), "alice") {
		t.Errorf("%v\n%s", err, asJSON)
	}
	for _, part := range []string{
		"1 of 3 checks failed", "- System: `Plan 9`", "0:0 Abacus (GPU", "- Driver: `Beads 2.1", "- Settings: `GOCL_CACHE=(set)`",
		"| images | unsupported | unsupported |", "| fills | ok | **failed** |",
		"### Failed: fills, on the fast paths ````text crashed ``` ~/x.go ````", "fix: chmod go-w $GOCL_CACHE",
	} {
		if !strings.Contains(strings.Join(strings.Fields(r.Markdown()), " "), part) {
			t.Errorf("%q is missing from:\n%s", part, r.Markdown())
		}
	}

	if r = build(checks[:2]); !r.Passed || !strings.Contains(r.Markdown(), "lacks the features for 1") {
		t.Errorf("a warning or a missing feature is no failure:\n%s", r.Markdown())
	}
}

func TestVersion(t *testing.T) {
	commit := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef0123"}, {Key: "vcs.modified", Value: "true"}}
	const pseudo = "v0.1.1-0.20270108104748-0123456789ab+dirty"
	for want, info := range map[string]debug.BuildInfo{
		"v0.2.0":                        {Main: debug.Module{Version: "v0.2.0"}},
		pseudo:                          {Main: debug.Module{Version: pseudo}, Settings: commit},
		"devel 0123456789ab (modified)": {Main: debug.Module{Version: "(devel)"}, Settings: commit},
		"devel":                         {Main: debug.Module{Version: "v0.0.0", Replace: &debug.Module{Path: "../gocl"}}},
	} {
		if got := versionOf(&info).String(); !strings.HasPrefix(got, want+" go1.") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
