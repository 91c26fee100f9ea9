// Package doctor finds out why OpenCL does not work on a machine, and what to do about it.
package doctor

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/child"
)

// Status grades a finding.
type Status string

// A warning costs speed or a device; a failure stops programs.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failure Status = "failure"
)

// Finding is the outcome of one check.
type Finding struct {
	Status  Status
	Subject string
	Detail  string
	Remedy  string `json:",omitempty"`
}

// Text gives the finding as rows of a table.
func (f Finding) Text() string {
	const row, indent = "%-8s %-11s %s\n", "\n                     "
	text := fmt.Sprintf(row, f.Status, f.Subject, strings.ReplaceAll(strings.TrimSpace(f.Detail), "\n", indent))
	if f.Remedy != "" {
		text += fmt.Sprintf(row, "", "", "fix: "+f.Remedy)
	}
	return text
}

// An Examination is all that [Examine] found.
type Examination struct {
	System   string
	Findings []Finding
	Default  *gocl.DeviceInfo // what gocl.Open chooses, if anything
}

// Failed reports whether any finding is a failure.
func (e *Examination) Failed() bool {
	return slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.Status == Failure })
}

// Examine also reports each finding as it is made. A driver that is silent for longer than limit has hung.
// The program must have called [child.Serve].
func Examine(ctx context.Context, limit time.Duration, report func(Finding)) *Examination {
	f := &facts{os: runtime.GOOS, arch: runtime.GOARCH, getenv: os.Getenv}
	f.gather()
	e := &Examination{System: f.system()}
	note := func(findings ...Finding) {
		for _, finding := range findings {
			e.Findings = append(e.Findings, finding)
			report(finding)
		}
	}
	options := child.Options{Limit: limit}
	list, death := listJob.Call(ctx, options, struct{}{})
	f.devices, f.listFailure, f.listBroken = list.Devices, failureOf(list.Failure, death), list.Broken || death != nil
	if strings.Contains(list.Failure, "linked statically") { // so no library can be tried either
		note(Finding{Failure, "devices", list.Failure, ""})
		return e
	}
	f.tryLibraries(ctx, options)

	note(f.diagnose()...)
	if f.os == "linux" && f.hasDriver("pocl") {
		note(checkPoCLCache())
	}
	note(checkProgramCache())
	if len(f.devices) == 0 {
		note(f.diagnoseNoDevice(e.Findings))
		return e
	}
	for _, info := range f.devices {
		note(f.diagnoseDevice(info, failureOf(kernelJob.Call(ctx, options, info))))
	}
	if i := slices.IndexFunc(f.devices, isDefault); i >= 0 {
		e.Default = &f.devices[i]
		note(Finding{OK, "default", fmt.Sprintf("gocl.Open chooses %d:%d", e.Default.Platform, e.Default.Index), ""})
	} else {
		note(Finding{Failure, "default", list.ChoiceFailure, "unset GOCL_DEVICE, or set it to a device that 'gocl devices' lists"})
	}
	return e
}

func (f *facts) tryLibraries(ctx context.Context, options child.Options) {
	try := func(l *library, symbol string) {
		if l.failure == "" && !l.disabled {
			l.failure = failureOf(loadJob.Call(ctx, options, [2]string{l.name, symbol}))
		}
	}
	if name := f.getenv("GOCL_LOADER"); name != "" {
		f.loader = library{origin: "GOCL_LOADER", name: name}
	}
	if len(f.devices) == 0 {
		try(&f.loader, "clGetPlatformIDs")
	}
	for i := range f.drivers {
		try(&f.drivers[i], "clGetExtensionFunctionAddress")
	}
}
