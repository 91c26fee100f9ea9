package main

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/doctor"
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
	s.holds(fmt.Sprint(findings), "{ok cache", "{ok device", "ran a kernel", "{ok default")
}
