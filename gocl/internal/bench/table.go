package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

var (
	headings    = []string{"Case", "gocl", "plain", "speed-up", "PyOpenCL", "speed-up", "allocations", "Target", "Met"}
	textWidths  = []int{-47, 9, 9, 8, 9, 8, 13, -52, -3} // negative aligns left
	markdownOut = strings.NewReplacer("|", `\|`, "<", "&lt;", "\n", " ")
)

// threeDigits rounds to three significant digits and never uses an exponent.
func threeDigits(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func formatSeconds(seconds float64) string {
	switch {
	case seconds == 0:
		return ""
	case seconds < millisecond:
		return threeDigits(seconds/microsecond) + " µs"
	case seconds < 1:
		return threeDigits(seconds/millisecond) + " ms"
	}
	return threeDigits(seconds) + " s"
}

func formatRatio(other, own float64) string {
	if other == 0 {
		return ""
	}
	return threeDigits(math.Round(100*other/own)/100) + "×"
}

func formatBytes(bytes float64) string {
	for _, unit := range []string{"B", "KiB", "MiB"} {
		if bytes < 1024 {
			return threeDigits(bytes) + " " + unit
		}
		bytes /= 1024
	}
	return threeDigits(bytes) + " GiB"
}

func (r result) cells(label string) []string {
	allocations, goal, met := "0", r.Target, ""
	if r.Allocs > 0 {
		allocations = fmt.Sprintf("%.0f, %s", r.Allocs, formatBytes(r.AllocBytes))
	}
	if r.Reference > 0 {
		if goal == "" {
			goal = "none; " + r.ReferenceName
		}
		goal += fmt.Sprintf(" (%s: %s)", formatSeconds(r.Reference), formatRatio(r.Gocl, r.Reference))
	}
	if r.Met {
		met = "yes"
	} else if r.Target != "" {
		met = "NO"
	}
	return []string{
		label, formatSeconds(r.Gocl), formatSeconds(r.Plain), formatRatio(r.Plain, r.Gocl),
		formatSeconds(r.PyOpenCL), formatRatio(r.PyOpenCL, r.Gocl), allocations, goal, met,
	}
}

func (r report) machine() string {
	text := fmt.Sprintf("%s, %s; %d host cores; %s", r.Device, r.Driver, r.Cores, r.Go)
	if r.PyOpenCL != "" {
		text += "; PyOpenCL " + r.PyOpenCL
	}
	return text
}

// textLine has fixed widths, so that rows can be printed as they are measured.
func textLine(cells []string) string {
	var line strings.Builder
	for i, cell := range cells {
		fmt.Fprintf(&line, "%*s  ", textWidths[i], cell)
	}
	return strings.TrimRight(line.String(), " ") + "\n"
}

// markdown leaves out the columns that no row fills.
func markdown(r report) string {
	var table [][]string
	filled := make([]bool, len(headings))
	for _, res := range r.Results {
		cells := res.cells(res.Title)
		for i, cell := range cells {
			filled[i] = filled[i] || cell != ""
		}
		table = append(table, cells)
	}
	rule := make([]string, len(headings))
	for i, width := range textWidths {
		if rule[i] = "---"; width > 0 {
			rule[i] = "--:"
		}
	}
	var text strings.Builder
	text.WriteString(markdownOut.Replace(r.machine()) + "\n\n")
	for _, cells := range append([][]string{headings, rule}, table...) {
		for i, cell := range cells {
			if filled[i] {
				text.WriteString("| " + markdownOut.Replace(cell) + " ")
			}
		}
		text.WriteString("|\n")
	}
	return text.String()
}
