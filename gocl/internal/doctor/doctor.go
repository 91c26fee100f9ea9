// Package doctor finds out why OpenCL does not work on a machine, and what to do about it.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gocl/gocl/gocl"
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

// Examine reports each finding as it is made, so that the earlier ones survive a driver that crashes.
func Examine(ctx context.Context, report func(Finding)) {
	// Listing comes first, so that gocl loads the drivers as it does in any other program.
	devices, err := gocl.Devices()
	if err != nil && strings.Contains(err.Error(), "linked statically") { // so the checks could not load a driver either
		report(Finding{Failure, "devices", err.Error(), ""})
		return
	}
	faultFound := false
	note := func(f Finding) {
		faultFound = faultFound || f.Status == Failure
		report(f)
	}
	checkInstallation(note)
	note(checkProgramCache())
	switch {
	case err != nil && faultFound:
		report(Finding{Failure, "devices", "none found", "mend the faults above"})
	case err != nil:
		report(Finding{Failure, "devices", err.Error(), ""})
	default:
		for _, info := range devices {
			report(checkDevice(ctx, info))
		}
		report(checkChoice())
	}
}

func checkProgramCache() Finding {
	dir := gocl.CacheDir()
	if dir == "" {
		return Finding{OK, "cache", "off, so each process compiles its programs again", ""}
	}
	if err := checkWritable(dir); err != nil {
		return Finding{Warning, "cache", fmt.Sprintf("%s cannot be written (%v), so each process compiles its programs again", dir, err),
			"set GOCL_CACHE to a folder that you can write, or to off"}
	}
	if info, err := os.Stat(dir); err == nil && runtime.GOOS != "windows" && info.Mode()&0o022 != 0 {
		return Finding{Warning, "cache", dir + " can be written by others, so its programs are not trusted", "chmod go-w " + dir}
	}
	return Finding{OK, "cache", dir, ""}
}

func checkWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return errors.Unwrap(err)
	}
	probe, err := os.MkdirTemp(dir, "doctor")
	if err != nil {
		return errors.Unwrap(err)
	}
	return os.Remove(probe)
}

func checkDevice(ctx context.Context, info gocl.DeviceInfo) Finding {
	subject := fmt.Sprintf("device %d:%d", info.Platform, info.Index)
	if err := runKernel(ctx, info); err != nil {
		cause, remedy, hasRemedy := strings.Cut(err.Error(), "; ")
		if !hasRemedy || !errors.Is(err, gocl.ErrUnsupported) {
			cause = err.Error()
			remedy = fmt.Sprintf("update or reinstall the driver (%s), or set GOCL_DEVICE to another device", info.PlatformName)
		}
		return Finding{Failure, subject, fmt.Sprintf("%s cannot run a kernel: %s", info.Name, cause), remedy}
	}
	return Finding{OK, subject, info.Name + " ran a kernel", ""}
}

func runKernel(ctx context.Context, info gocl.DeviceInfo) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	// A cached binary would hide a broken compiler.
	dev, err := gocl.Open(gocl.WithIndex(info.Platform, info.Index), gocl.WithoutCache())
	if err != nil {
		return err
	}
	defer dev.Close()
	program, err := dev.Build(ctx, "kernel void triple(global int* n) { n[get_global_id(0)] *= 3; }")
	if err != nil {
		return err
	}
	triple, err := program.Kernel("triple")
	if err != nil {
		return err
	}
	numbers := []int32{1, 2, 3, 4}
	if err := triple.Run(ctx, gocl.Over(len(numbers)), numbers); err != nil {
		return err
	}
	if !slices.Equal(numbers, []int32{3, 6, 9, 12}) {
		return fmt.Errorf("tripling 1, 2, 3 and 4 gave %v", numbers)
	}
	return nil
}

func checkChoice() Finding {
	dev, err := gocl.Open()
	if err != nil {
		return Finding{Failure, "default", err.Error(), "unset GOCL_DEVICE, or set it to a device that 'gocl devices' lists"}
	}
	defer dev.Close()
	return Finding{OK, "default", fmt.Sprintf("gocl.Open chooses %d:%d", dev.Info().Platform, dev.Info().Index), ""}
}
