package conformance

import (
	"regexp"
	"strings"
)

// A baseline is what piglit's own runner made of a program.
type baseline struct {
	options string   // that it built with
	cases   []string // "pass", "fail" or "skip", in order; short if the runner crashed or skipped them all
	result  string   // of the whole; empty after a crash
}

var (
	optionsLine = regexp.MustCompile(`(?m)^#\s+Build options:(.*)$`)
	caseLine    = regexp.MustCompile(`(?m)^PIGLIT: \{"subtest": .* : "(\w+)"\}\}`)
	resultLine  = regexp.MustCompile(`(?m)^PIGLIT: \{"result": "(\w+)"`)
)

func parseBaseline(output string) (b baseline) {
	if match := optionsLine.FindStringSubmatch(output); match != nil {
		b.options = strings.TrimSpace(match[1])
	}
	for _, match := range caseLine.FindAllStringSubmatch(output, -1) {
		b.cases = append(b.cases, match[1])
	}
	if match := resultLine.FindStringSubmatch(output); match != nil {
		b.result = match[1]
	}
	return b
}

// verdict is the runner's on the i-th case. A program with no cases counts as one, which is to build it.
func (b baseline) verdict(i int) string {
	switch {
	case i < len(b.cases):
		return b.cases[i]
	case len(b.cases) == 0 && b.result != "":
		return b.result
	}
	return "crash"
}
