// Package report writes what the doctor found for a public bug tracker.
package report

import (
	"os"
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/doctor"
	"github.com/gocl/gocl/gocl/internal/selftest"
)

// A Report holds nothing that names the user or the machine.
type Report struct {
	Passed       bool
	Version      Version
	System       string
	Device       *Device // nil if there is none to check
	Settings     []string
	Installation []doctor.Finding
	Checks       []selftest.Result
}

// A Device is a DeviceInfo with its type in words.
type Device struct {
	gocl.DeviceInfo
	Type string
}

// New makes the report of this machine.
func New(e *doctor.Examination, checks []selftest.Result) Report {
	return newReport(e, checks, os.Environ(), thisIdentity())
}

func newReport(e *doctor.Examination, checks []selftest.Result, environment []string, who identity) Report {
	hide := who.hider(environment)
	r := Report{
		Passed:  !e.Failed() && !slices.ContainsFunc(checks, selftest.Result.Failed),
		Version: ThisVersion(), System: hide(e.System),
	}
	if e.Default != nil {
		r.Device = &Device{*e.Default, e.Default.Type.String()}
	}
	for _, setting := range settings(environment) {
		r.Settings = append(r.Settings, hide(setting))
	}
	for _, f := range e.Findings {
		f.Detail, f.Remedy = hide(f.Detail), hide(f.Remedy)
		r.Installation = append(r.Installation, f)
	}
	for _, c := range checks {
		c.Plain.Detail, c.Fast.Detail = hide(c.Plain.Detail), hide(c.Fast.Detail)
		r.Checks = append(r.Checks, c)
	}
	return r
}
