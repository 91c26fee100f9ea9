package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"

	"github.com/gocl/gocl/gocl/internal/doctor"
)

var doctorCommand = command{
	name:    "doctor",
	summary: "check the OpenCL installation, and say how to mend it",
	help: `
Doctor checks the loader, the ICD files, the drivers that they name and the cache
folders, and runs a kernel on each device. For each fault it says what to install or
set. It exits with 1 on a failure, and with 0 if there are only warnings.

Examples:
  gocl doctor
  gocl doctor -json
`,
	setUp: func(flags *flag.FlagSet) action {
		asJSON := jsonFlag(flags)
		return func(ctx context.Context, _ []string) error {
			var findings []doctor.Finding
			var verdict error
			doctor.Examine(ctx, func(f doctor.Finding) {
				findings = append(findings, f)
				if f.Status == doctor.Failure {
					verdict = errReported
				}
				if !*asJSON {
					printFinding(f)
				}
			})
			if *asJSON {
				return cmp.Or(printJSON(findings), verdict)
			}
			return verdict
		}
	},
}

func printFinding(f doctor.Finding) {
	const row = "%-8s %-11s %s\n"
	fmt.Printf(row, f.Status, f.Subject, f.Detail)
	if f.Remedy != "" {
		fmt.Printf(row, "", "", "fix: "+f.Remedy)
	}
}
