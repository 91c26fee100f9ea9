// Package conformance runs piglit's OpenCL programs through gocl. Every case that passes under piglit's own
// runner on the same device must pass here, and give the same bytes with GOCL_TEST_PLAIN=1 as without.
//
//	go test -tags conformance -v ./gocl/internal/conformance                 the hand-written programs
//	go test -tags conformance -v ./gocl/internal/conformance -short          a few of each kind
//	go test -tags conformance -v ./gocl/internal/conformance -generated 50   also a seeded sample of the generated
//	go test -tags conformance -v ./gocl/internal/conformance -generated -1   everything (give it -timeout 2h)
//
// The programs come from Debian's piglit package, which the test downloads into the user's cache folder.
package conformance

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A program is one of piglit's files: OpenCL C, and the launches that test it.
type program struct {
	source     string
	sourceFile string // beside the description, in place of source
	mustFail   bool   // to build
	cases      []testCase
}

// A testCase is one launch, and what it must leave in its outputs.
type testCase struct {
	name, kernel         string
	dimensions           int
	items, group, offset []int // the last two may be nil
	inputs, outputs      []argument
	mustDiffer           bool
}

// parseProgram reads a .program_test file, or a .cl file whose description is in a /*! !*/ comment.
func parseProgram(text string, isSource bool) (program, error) {
	var p program
	description, source, _ := strings.Cut(text, "\n[program source]")
	if isSource {
		_, description, _ = strings.Cut(text, "/*!")
		description, _, _ = strings.Cut(description, "!*/")
		source = text
	}
	p.source = source

	// Settings under [config] are the defaults of each [test].
	defaults := testCase{dimensions: 1, items: []int{1, 0, 0}}
	current := &defaults
	for _, line := range logicalLines(description) {
		key, value, isSetting := strings.Cut(line, ":")
		switch {
		case line == "[config]":
		case line == "[test]":
			p.cases = append(p.cases, defaults)
			current = &p.cases[len(p.cases)-1]
		case !isSetting || current == &defaults && strings.HasPrefix(key, "arg_"):
			return p, fmt.Errorf("unexpected line %q", line)
		default:
			if err := p.set(current, strings.TrimSpace(key), strings.TrimSpace(value)); err != nil {
				return p, fmt.Errorf("%.60s: %w", line, err)
			}
		}
	}
	return p, nil
}

// logicalLines drops comments and blank lines, and joins lines that end in a backslash.
func logicalLines(text string) (lines []string) {
	var joined strings.Builder
	for line := range strings.Lines(text + "\n\n") {
		line, _, _ = strings.Cut(line, "#")
		line, continues := strings.CutSuffix(strings.TrimSpace(line), `\`)
		joined.WriteString(line + " ")
		if continues {
			continue
		}
		if whole := strings.TrimSpace(joined.String()); whole != "" {
			lines = append(lines, whole)
		}
		joined.Reset()
	}
	return lines
}

func (p *program) set(c *testCase, key, value string) (err error) {
	switch key {
	case "name":
		c.name = value
	case "kernel_name":
		c.kernel = value
	case "program_source_file":
		p.sourceFile = value
	case "expect_build_fail":
		p.mustFail, err = strconv.ParseBool(value)
	case "expect_test_fail":
		c.mustDiffer, err = strconv.ParseBool(value)
	case "dimensions":
		if c.dimensions, err = strconv.Atoi(value); c.dimensions < 1 || c.dimensions > 3 {
			err = errors.New("want 1, 2 or 3")
		}
	case "global_size":
		if c.items, err = parseSizes(value); err == nil && c.items == nil {
			err = errors.New("want three sizes")
		}
	case "local_size":
		c.group, err = parseSizes(value)
	case "global_offset":
		c.offset, err = parseSizes(value)
	case "arg_in":
		c.inputs, err = appendArgument(c.inputs, value)
	case "arg_out":
		c.outputs, err = appendArgument(c.outputs, value)
	case "build_options", "clc_version_min", "clc_version_max", "need_image_support", "platform_regex",
		"device_regex", "require_platform_extensions", "require_device_extensions":
		// The output of piglit's runner says whether a program applies, and with what options.
	default:
		err = errors.New("unknown setting")
	}
	return err
}

func parseSizes(text string) (sizes []int, err error) {
	if strings.EqualFold(text, "null") {
		return nil, nil
	}
	sizes = make([]int, 3)
	_, err = fmt.Sscan(text, &sizes[0], &sizes[1], &sizes[2])
	return sizes, err
}
