package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gocl/gocl/gocl/internal/selftest"
)

// Markdown reads well in a terminal too.
func (r Report) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "## gocl doctor -full: %s\n\n", r.summary())
	item := func(name, format string, args ...any) {
		fmt.Fprintf(&b, "- %s: `%s`\n", name, strings.ReplaceAll(fmt.Sprintf(format, args...), "`", "'"))
	}
	item("Version", "%v", r.Version)
	item("System", "%s", r.System)
	if d := r.Device; d != nil {
		item("Device", "%d:%d %s (%s, %s), %d units, %d MiB", d.Platform, d.Index, d.Name, d.Type, d.Vendor, d.ComputeUnits, d.GlobalMemory>>20)
		item("Driver", "%s %s; %s; %s", d.PlatformName, d.DriverVersion, strings.TrimSpace(d.Version), strings.TrimSpace(d.CVersion))
	}
	item("Settings", "%s", cmp.Or(strings.Join(r.Settings, " "), "none"))

	if len(r.Checks) > 0 {
		const row = "| %-21s | %-18s | %-18s |\n"
		fmt.Fprintf(&b, "\n"+row+"|%s|%s|%[5]s|\n", "Check", "Plain paths", "Fast paths", strings.Repeat("-", 23), strings.Repeat("-", 20))
		for _, c := range r.Checks {
			fmt.Fprintf(&b, row, c.Check, cell(c.Plain), cell(c.Fast))
		}
	}
	for _, c := range r.Checks {
		for side, outcome := range []selftest.Outcome{c.Plain, c.Fast} {
			if outcome.Status == selftest.Failed {
				section(&b, fmt.Sprintf("Failed: %s, on the %s paths", c.Check, []string{"plain", "fast"}[side]), outcome.Detail)
			}
		}
	}
	var findings strings.Builder
	for _, f := range r.Installation {
		findings.WriteString(f.Text())
	}
	section(&b, "Installation", findings.String())
	return b.String()
}

func (r Report) summary() string {
	failed, unsupported := 0, 0
	for _, c := range r.Checks {
		if c.Failed() {
			failed++
		} else if c.Fast.Status == selftest.Unsupported {
			unsupported++
		}
	}
	switch {
	case failed > 0:
		return fmt.Sprintf("%d of %d checks failed", failed, len(r.Checks))
	case !r.Passed:
		return "the installation has a fault"
	case unsupported > 0:
		return fmt.Sprintf("%d checks passed, and the device lacks the features for %d", len(r.Checks)-unsupported, unsupported)
	}
	return fmt.Sprintf("all %d checks passed", len(r.Checks))
}

func cell(o selftest.Outcome) string {
	switch {
	case o.Status == selftest.Failed:
		return "**failed**"
	case o.Status == selftest.Passed && o.Detail != "":
		return "ok, " + o.Detail
	}
	return string(o.Status)
}

func section(b *strings.Builder, title, text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	fmt.Fprintf(b, "\n### %s\n\n%stext\n%s\n%[2]s\n", title, fence, strings.TrimRight(text, "\n"))
}
