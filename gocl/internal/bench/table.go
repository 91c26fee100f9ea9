package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

type column struct {
	heading string
	width   int // in a terminal; negative aligns left
	cell    func(result) string
}

// A table is for a terminal, where fixed widths let rows appear as they are measured, or else in Markdown,
// which gives figures only and has no empty column.
type table struct {
	w        io.Writer
	terminal bool
	columns  []column
}

var markdownEscapes = strings.NewReplacer("|", `\|`, "<", "&lt;", "\n", " ")

// newTable writes the head.
func newTable(w io.Writer, r report, terminal bool) table {
	t := table{w, terminal, []column{
		{"Case", -36, func(r result) string { return either(terminal, r.Name, r.Title) }},
		{"gocl", 8, func(r result) string { return formatSeconds(r.Gocl) }},
		{"±", 4, func(r result) string { return either(terminal, r.Interval, "") }},
	}}
	for _, peer := range r.Peers {
		t.columns = append(t.columns,
			column{peer, 8, func(r result) string { return formatSeconds(r.Peers[peer]) }},
			column{"speed-up", 8, func(r result) string { return formatRatio(r.Peers[peer], r.Gocl) }})
	}
	t.columns = append(t.columns, column{"allocations", 12, result.memory})
	against := column{"Against gocl at other work", -1, result.reference}
	if terminal {
		fmt.Fprintln(w, r.Machine)
		t.columns = append(t.columns, column{"Met", -3, result.verdict},
			column{"Target", -26, func(r result) string { return r.Target }}, against)
	} else {
		fmt.Fprint(w, markdownEscapes.Replace(r.Machine), "\n\n")
		t.columns = slices.DeleteFunc(append(t.columns, against), func(c column) bool {
			return !slices.ContainsFunc(r.Results, func(res result) bool { return c.cell(res) != "" })
		})
		defer t.line(func(c column) string { return either(c.width > 0, "--:", "---") })
	}
	t.line(func(c column) string { return c.heading })
	return t
}

func (t table) add(results []result) {
	for _, res := range results {
		t.line(func(c column) string { return c.cell(res) })
	}
}

func (t table) line(cell func(column) string) {
	var line strings.Builder
	for _, c := range t.columns {
		if t.terminal {
			fmt.Fprintf(&line, "%*s ", c.width, cell(c))
		} else {
			fmt.Fprintf(&line, "| %s ", markdownEscapes.Replace(cell(c)))
		}
	}
	fmt.Fprintln(t.w, strings.TrimRight(line.String()+either(t.terminal, "", "|"), " "))
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func (r result) memory() string {
	return either(r.Allocs > 0, fmt.Sprintf("%.0f, %s", r.Allocs, humanize.IBytes(uint64(r.AllocBytes))), "0") +
		either(r.PeakBytes > 0, "; peak "+humanize.IBytes(uint64(r.PeakBytes)), "")
}

func (r result) reference() string {
	text := fmt.Sprintf("%s the time of %s (%s)", formatRatio(r.Gocl, r.Reference), r.ReferenceName, formatSeconds(r.Reference))
	return either(r.Reference > 0, text, "")
}

func (r result) verdict() string { return either(r.Target == "", "", either(r.Met, "yes", "NO")) }

// threeDigits rounds to three significant digits and never uses an exponent.
func threeDigits(value float64) string {
	return humanize.Commaf(must(strconv.ParseFloat(strconv.FormatFloat(value, 'e', 2, 64), 64)))
}

func formatSeconds(seconds float64) string {
	value, prefix := humanize.ComputeSI(seconds)
	return either(seconds > 0, threeDigits(value)+" "+prefix+"s", "")
}

func formatRatio(a, b float64) string {
	if a == 0 || b == 0 {
		return ""
	}
	return threeDigits(math.Round(100*a/b)/100) + "×"
}
