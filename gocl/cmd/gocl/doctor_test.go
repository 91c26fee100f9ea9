package main

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/doctor"
	"github.com/gocl/gocl/gocl/internal/report"
	"github.com/gocl/gocl/gocl/internal/selftest"
)

func (s shell) decodes(line string, into any) {
	s.Helper()
	if _, stdout, stderr := s.run(line); json.Unmarshal([]byte(stdout), into) != nil {
		s.Fatalf("gocl %s printed no such JSON:\n%s%s", line, stdout, stderr)
	}
}

func TestDevicesMarksWhatOpenChooses(t *testing.T) {
	dev, err := gocl.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	want := dev.Info()
	s := newShell(t, nil)
	s.holds(s.succeeds("devices"), fmt.Sprintf("\n* %d:%d ", want.Platform, want.Index), want.Name)

	var listed []struct {
		Name, Type string
		Default    bool
	}
	s.decodes("devices -json", &listed)
	chosen := ""
	for _, d := range listed {
		if d.Default {
			chosen += d.Type + " " + d.Name
		}
	}
	if chosen != want.Type.String()+" "+want.Name {
		t.Errorf("the default is %q", chosen)
	}
}

func TestDoctorOnAHealthyMachine(t *testing.T) {
	s := newShell(t, nil)
	var findings []doctor.Finding
	s.decodes("doctor -json", &findings)
	s.holds(fmt.Sprint(findings), "{ok system", "{ok loader", "{ok cache", "{ok device", "ran a kernel", "{ok default")
}

func TestDoctorFullOnAHealthyMachine(t *testing.T) {
	s := newShell(t, nil)
	output := s.with("GOCL_CACHE="+s.path("cache"), "GOCL_TEST_PLAIN=1").succeeds("doctor -full -json -timeout 1h")
	var r report.Report
	if err := json.Unmarshal([]byte(output), &r); err != nil || !r.Passed || len(r.Checks) < 20 || strings.Contains(output, "mes données") {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, c := range r.Checks {
		// The two sides really take different paths, whatever the user has set.
		if c.Check == "disk cache" && (c.Plain.Detail != "compiled again" || c.Fast.Detail != "loaded") || c.Fast.Status == selftest.NotRun {
			t.Errorf("%+v", c)
		}
	}
}

func TestDoctorFullFailsWithAReport(t *testing.T) {
	s := newShell(t, nil)
	for line, phrases := range map[string][]string{
		"doctor -full -device abacus": {"the installation has a fault", "GOCL_DEVICE=abacus", "failure  default"},
		"doctor -full -timeout 1ns":   {"cannot be listed: hung: no answer in 1ns"},
	} {
		code, stdout, _ := s.run(line)
		if s.holds(stdout, phrases...); code != 1 {
			t.Errorf("gocl %s: exit code %d", line, code)
		}
	}
}

func TestVersion(t *testing.T) {
	s := newShell(t, nil).with("GOCL_LOADER=nothing")
	line := s.succeeds("version")
	s.holds(line, "gocl version ", " "+runtime.Version()+" "+runtime.GOOS+"/"+runtime.GOARCH+"\n")
	s.prints("--version", line)
	var version report.Version
	if s.decodes("version -json", &version); version != report.ThisVersion() {
		t.Errorf("got %+v", version)
	}
}
