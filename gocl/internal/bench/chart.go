package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

const (
	chartWidth  = 960
	labelWidth  = 340
	plotWidth   = 440
	headHeight  = 78
	rowHeight   = 24
	footHeight  = 34
	goclColor   = "#0b6bcb"
	plainColor  = "#6b7280"
	pythonColor = "#d97706"
)

// chart draws one line a row, with a mark for each contender on a logarithmic time axis, so that equal
// distances are equal ratios.
func chart(r report) string {
	low, high := math.Inf(1), math.Inf(-1)
	for _, res := range r.Results {
		for _, seconds := range []float64{res.Gocl, res.Plain, res.PyOpenCL} {
			if seconds > 0 {
				low, high = min(low, math.Floor(math.Log10(seconds))), max(high, math.Floor(math.Log10(seconds))+1)
			}
		}
	}
	x := func(seconds float64) float64 { return labelWidth + plotWidth*(math.Log10(seconds)-low)/(high-low) }
	bottom := headHeight + rowHeight*len(r.Results)

	var svg drawing
	svg.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" `+
		`font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#111827">`, chartWidth, bottom+footHeight)
	svg.add(`<rect width="100%%" height="100%%" fill="white"/>`)
	svg.text(12, 24, `font-size="16" font-weight="bold"`, "Time a call: further left is faster")
	svg.text(12, 43, `font-size="12" fill="`+plainColor+`"`, r.machine())
	svg.legend(r.PyOpenCL != "")
	for decade := low; decade <= high; decade++ {
		at := x(math.Pow(10, decade))
		svg.add(`<path d="M%.1f %dV%d" stroke="#e5e7eb"/>`, at, headHeight, bottom)
		svg.text(at, bottom+18, `text-anchor="middle"`, formatSeconds(math.Pow(10, decade)))
	}
	for i, res := range r.Results {
		y := headHeight + rowHeight*i + rowHeight/2
		svg.text(labelWidth-12, y+4, `text-anchor="end"`, res.Title)
		svg.add(`<path d="M%d %dh%d" stroke="#f3f4f6"/>`, labelWidth, y, plotWidth)
		if res.Plain > 0 {
			svg.add(`<path d="M%.1f %dH%.1f" stroke="#9ca3af" stroke-width="2"/>`, x(res.Gocl), y, x(res.Plain))
			svg.mark(plainColor, x(res.Plain), y)
		}
		if res.PyOpenCL > 0 {
			svg.mark(pythonColor, x(res.PyOpenCL), y)
		}
		svg.mark(goclColor, x(res.Gocl), y)
		svg.figures(y+4, "", formatSeconds(res.Gocl), formatRatio(res.Plain, res.Gocl))
	}
	svg.add(`</svg>`)
	return svg.String()
}

type drawing struct{ strings.Builder }

func (d *drawing) add(format string, args ...any) { fmt.Fprintf(d, format+"\n", args...) }

func (d *drawing) text(x float64, y int, attributes, text string) {
	d.add(`<text x="%.1f" y="%d" %s>%s</text>`, x, y, attributes, html.EscapeString(text))
}

// mark gives each contender a shape as well as a colour.
func (d *drawing) mark(color string, x float64, y int) {
	switch color {
	case goclColor:
		d.add(`<circle cx="%.1f" cy="%d" r="5" fill="%s"/>`, x, y, color)
	case plainColor:
		d.add(`<path d="M%.1f %dm-5.5-5.5h11v11h-11z" fill="%s"/>`, x, y, color)
	default:
		d.add(`<path d="M%.1f %dm0-7 7 12h-14z" fill="%s"/>`, x, y, color)
	}
}

func (d *drawing) figures(y int, attributes, time, speedup string) {
	d.text(chartWidth-100, y, `text-anchor="end" `+attributes, time)
	d.text(chartWidth-16, y, `text-anchor="end" `+attributes, speedup)
}

func (d *drawing) legend(withPython bool) {
	const y = headHeight - 10
	entries := [][2]string{{goclColor, "gocl"}, {plainColor, "plain"}}
	if withPython {
		entries = append(entries, [2]string{pythonColor, "PyOpenCL"})
	}
	for i, entry := range entries {
		x := float64(labelWidth + 6 + 80*i)
		d.mark(entry[0], x, y-4)
		d.text(x+12, y, "", entry[1])
	}
	d.figures(y, `font-weight="bold"`, "gocl", "over plain")
}
