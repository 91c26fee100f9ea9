package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/gocl/gocl/gocl/internal/doctor"
	"github.com/gocl/gocl/gocl/internal/report"
	"github.com/gocl/gocl/gocl/internal/selftest"
)

var doctorCommand = command{
	name:    "doctor",
	summary: "check the OpenCL installation, and say how to mend it",
	help: `
Doctor checks the loader, the drivers, the GPUs and the cache folders, and runs a kernel
on each device. For each fault it says what to install or set on this system.

With -full it also checks gocl's plain and fast paths on the default device, and prints
a report in Markdown, with no private paths or names, for a bug tracker.

It exits with 1 on a failure, and with 0 if there are only warnings.

Examples:
  gocl doctor
  gocl doctor -full > report.md
  gocl doctor -full -device cpu -json
`,
	setUp: func(flags *flag.FlagSet) action {
		asJSON := jsonFlag(flags)
		full := flags.Bool("full", false, "check the plain and fast paths on the device, and print a report")
		limit := flags.Duration("timeout", time.Minute, "how long one check may take before it counts as hung")
		deviceFlag(flags)
		return func(ctx context.Context, _ []string) error {
			if *limit <= 0 {
				return usagef("-timeout must be positive")
			}
			examine := examineInstallation
			if *full {
				examine = examineFully
			}
			passed, err := examine(ctx, *limit, *asJSON)
			if err == nil && !passed {
				return errReported
			}
			return err
		}
	},
}

func examineInstallation(ctx context.Context, limit time.Duration, asJSON bool) (passed bool, err error) {
	examination := doctor.Examine(ctx, limit, func(f doctor.Finding) {
		if !asJSON {
			fmt.Print(f.Text())
		}
	})
	if asJSON {
		err = printJSON(examination.Findings)
	}
	return !examination.Failed(), err
}

func examineFully(ctx context.Context, limit time.Duration, asJSON bool) (passed bool, err error) {
	examination := doctor.Examine(ctx, limit, func(doctor.Finding) {})
	var checks []selftest.Result
	if device := examination.Default; device != nil {
		fmt.Fprintf(os.Stderr, "Checking %s ...\n", device.Name)
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt) // so that the checks' folder is removed
		defer stop()
		if checks, err = selftest.Run(ctx, *device, limit); err != nil {
			return false, err
		}
	}
	r := report.New(examination, checks)
	if asJSON {
		return r.Passed, printJSON(r)
	}
	_, err = fmt.Print(r.Markdown())
	return r.Passed, err
}
