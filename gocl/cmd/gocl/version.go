package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/gocl/gocl/gocl/internal/report"
)

var versionCommand = command{
	name:    "version",
	summary: "print the versions of gocl and Go, and the system",
	help: `
Version prints the module's version or commit, the version of Go, and the system that
this was built for. It loads no driver.

Examples:
  gocl version
  gocl version -json
`,
	setUp: func(flags *flag.FlagSet) action {
		asJSON := jsonFlag(flags)
		return func(context.Context, []string) error {
			if *asJSON {
				return printJSON(report.ThisVersion())
			}
			_, err := fmt.Println("gocl version", report.ThisVersion())
			return err
		}
	},
}
