package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/samber/lo"
)

type column struct {
	heading string
	width   int // in a terminal; negative aligns left
	cell    func(result) string
}

// figures are the columns of times, and unless they are to be brief, of what follows from those.
func figures(r report, brief bool) []column {
	columns := []column{{"gocl", 8, func(r result) string { return formatSeconds(r.Gocl) }}}
	for _, peer := range r.Peers {
		columns = append(columns, column{peer, 8, func(r result) string { return formatSeconds(r.Peers[peer]) }})
		if !brief {
			columns = append(columns, column{"speed-up", 8, func(r result) string { return formatRatio(r.Peers[peer], r.Gocl) }})
		}
	}
	return either(brief, columns, append(columns, column{"allocations", 12, result.memory}, column{"Time relative to", -36, result.reference}))
}

// newTerminalTable writes a head. Its widths are fixed, so that rows can appear as they are measured.
func newTerminalTable(w io.Writer, r report) (add func([]result)) {
	columns := slices.Concat([]column{{"Case", -36, func(r result) string { return r.Name }}}, figures(r, false),
		[]column{{"Met", -3, result.verdict}, {"Target", -1, func(r result) string { return r.Target }}})
	columns = slices.Insert(columns, 2, column{"±", 4, func(r result) string { return r.Interval }})
	line := func(cell func(column) string) {
		fmt.Fprintln(w, strings.TrimRight(joined(columns, " ", func(c column) string { return fmt.Sprintf("%*s", c.width, cell(c)) }), " "))
	}
	fmt.Fprintln(w, r.Machine)
	line(func(c column) string { return c.heading })
	return func(results []result) {
		for _, res := range results {
			line(func(c column) string { return c.cell(res) })
		}
	}
}

// writeMarkdown gives figures only. The lengths of one title share a line, and each set of lengths has its own table.
func writeMarkdown(w io.Writer, r report) {
	escape := strings.NewReplacer("|", `\|`, "<", "&lt;", "\n", " ").Replace
	lengths := func(line []result) string {
		return joined(line, " / ", func(r result) string { return withCommas(r.Length) })
	}
	fmt.Fprintln(w, escape(r.Machine))
	for _, lines := range lo.PartitionBy(lo.PartitionBy(r.Results, func(r result) string { return either(r.Length > 0, r.Title, r.Name) }), lengths) {
		columns := slices.DeleteFunc(figures(r, r.Algo), func(c column) bool { return joined(slices.Concat(lines...), "", c.cell) == "" })
		write := func(first string, cell func(column) string) {
			fmt.Fprintf(w, "\n| %s | %s |", escape(first), joined(columns, " | ", func(c column) string { return escape(cell(c)) }))
		}
		write(either(lines[0][0].Length > 0, lengths(lines[0])+" elements", "Case"), func(c column) string { return c.heading })
		write("---", func(c column) string { return either(c.width > 0, "--:", "---") })
		for _, line := range lines {
			write(line[0].Title, func(c column) string {
				return joined(line, " / ", func(r result) string { return cmp.Or(c.cell(r), either(len(line) > 1, "–", "")) })
			})
		}
		fmt.Fprintln(w)
	}
}

func (r result) memory() string {
	return either(r.Allocs > 0, fmt.Sprintf("%.0f, %s", r.Allocs, humanize.IBytes(uint64(r.AllocBytes))), "0") +
		either(r.PeakBytes > 0, "; peak "+humanize.IBytes(uint64(r.PeakBytes)), "")
}

func (r result) reference() string {
	text := fmt.Sprintf("%s (%s): %s", r.ReferenceName, formatSeconds(r.Reference), formatRatio(r.Gocl, r.Reference))
	return either(r.Reference > 0, text, "")
}

func (r result) verdict() string { return either(r.Target == "", "", either(r.Met, "yes", "NO")) }

func withCommas(n int) string { return humanize.Comma(int64(n)) }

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
