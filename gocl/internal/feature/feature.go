// Package feature tells from a failed build which of a device's features the source missed.
package feature

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gocl/gocl/gocl"
)

// A Need is a feature that a source could not use.
type Need struct {
	Feature string // an extension, a feature's macro, or a version of OpenCL C
	Lacking bool   // false if the device has it, and it must only be turned on
	Message string
}

var (
	standardFlag = re(`.*-cl-std=(?i:CL)(\S+)`) // the last one counts
	extension    = re(`\bcl_(?:khr|ext|amd|arm|img|intel|nv|qcom|APPLE)_\w+`)
	unknownName  = re(`undeclared|unknown type|implicit declaration|no matching function`)
	linkerWords  = re(`(?i)link|symbol|unresolved|undefined`)
)

// Needs gives what a build with these flags failed for. It goes only by the errors, so a feature that the source
// mentions but can do without is not blamed for a typo.
func (d Device) Needs(failure *gocl.BuildError, flags string) []Need {
	var standard string
	if match := standardFlag.FindStringSubmatch(flags); match != nil {
		standard = match[1]
	}
	var needs []Need
	add := func(more ...Need) {
		for _, need := range more {
			if !slices.ContainsFunc(needs, func(n Need) bool { return n.Feature == need.Feature }) {
				needs = append(needs, need)
			}
		}
	}
	hasPlace, hasUnknownName := false, false
	for _, diagnostic := range failure.Diagnostics {
		if diagnostic.Severity == "error" {
			message, _, _ := strings.Cut(diagnostic.Message, "; did you mean")
			found := d.explain(message, lineOf(diagnostic), standard)
			add(found...)
			hasPlace, hasUnknownName = true, hasUnknownName || len(found) == 0 && unknownName.MatchString(message)
		}
	}
	if !hasPlace {
		if add(d.explain(failure.Log, "", standard)...); len(needs) == 0 && !linkerWords.MatchString(failure.Log) {
			add(d.missingStandard(standard)...)
		}
	}
	// The compiler only warns of a pragma for an extension that it lacks, and then does not know its functions.
	for _, diagnostic := range failure.Diagnostics {
		name := extension.FindString(diagnostic.Message)
		if hasUnknownName && diagnostic.Severity == "warning" && name != "" && !d.has(name) && !isKnown(name) {
			add(Need{name, true, fmt.Sprintf("the source enables the extension %s, which %s lacks", name, d.Name)})
		}
	}
	return needs
}

func isKnown(name string) bool {
	return slices.ContainsFunc(features, func(f feature) bool { return f.name == name })
}

// explain gives the needs that one error shows.
func (d Device) explain(message, line, standard string) (needs []Need) {
	for _, f := range features {
		shows := f.inError != nil && f.inError.MatchString(message) || f.inLine != nil && f.inLine.MatchString(line)
		what := fmt.Sprintf("%s (%s)", f.title, f.name)
		switch {
		case !shows:
		case !d.has(f.name):
			needs = append(needs, Need{f.name, true, fmt.Sprintf("the source needs %s, which %s lacks", what, d.Name)})
		case (f.inVersion2 || f.name == subGroups) && d.modern() != "" && !d.isModern(standard):
			needs = append(needs, Need{f.name, false, fmt.Sprintf("the source needs %s: build with -flags -cl-std=CL%s", what, d.modern())})
		case f.name == halves && (strings.Contains(message, halves) || strings.Contains(message, "is not allowed")):
			needs = append(needs, Need{f.name, false, fmt.Sprintf("the source needs %s: add #pragma OPENCL EXTENSION %s : enable", what, f.name)})
		}
	}
	for _, name := range extension.FindAllString(message, -1) {
		if !d.has(name) && !isKnown(name) {
			needs = append(needs, Need{name, true, fmt.Sprintf("the source needs the extension %s, which %s lacks", name, d.Name)})
		}
	}
	return needs
}

// isModern tells whether the standard is one of the device's that has all its features.
func (d Device) isModern(standard string) bool {
	return isCPlusPlus(standard) || standard >= "2.0" && slices.Contains(d.Versions, standard)
}

func isCPlusPlus(standard string) bool { return strings.Contains(standard, "++") }

func (d Device) missingStandard(standard string) []Need {
	const cPlusPlus = "cl_ext_cxx_for_opencl"
	switch {
	case isCPlusPlus(standard) && !d.has(cPlusPlus):
		return []Need{{cPlusPlus, true, fmt.Sprintf("the flags ask for C++ for OpenCL (%s), which %s lacks", cPlusPlus, d.Name)}}
	case standard == "" || isCPlusPlus(standard) || slices.Contains(d.Versions, standard):
		return nil
	}
	name := "OpenCL C " + standard
	return []Need{{name, true, fmt.Sprintf("the flags ask for %s, which %s lacks: it has %s", name, d.Name, strings.Join(d.Versions, ", "))}}
}

// lineOf gives the code that a diagnostic points to, or nothing if its file cannot be read.
func lineOf(d gocl.Diagnostic) string {
	text, _ := os.ReadFile(d.File)
	lines := strings.Split(string(text), "\n")
	if d.Line < 1 || d.Line > len(lines) {
		return ""
	}
	code, _, _ := strings.Cut(lines[d.Line-1], "//")
	return code
}
