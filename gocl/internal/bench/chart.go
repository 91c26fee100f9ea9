package main

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// chart draws one line a row, with a mark for each contender on a logarithmic time axis, so that equal
// distances are equal ratios.
func chart(r report) string {
	plot.DefaultFont.Variant = "Sans"
	p := plot.New()
	p.Title.Text, p.X.Label.Text = r.Machine, "Time a call: further left is faster"
	p.Add(&plotter.Grid{Vertical: plotter.DefaultGridLineStyle, Horizontal: draw.LineStyle{Color: color.Gray{Y: 230}, Width: 0.5}})
	var titles []string
	points := map[string]plotter.XYs{}
	for _, res := range slices.Backward(r.Results) {
		y := float64(len(titles))
		titles = append(titles, res.Title+either(res.Length > 0, ", "+withCommas(res.Length), ""))
		points["gocl"] = append(points["gocl"], plotter.XY{X: math.Log10(res.Gocl), Y: y})
		for peer, seconds := range res.Peers {
			points[peer] = append(points[peer], plotter.XY{X: math.Log10(seconds), Y: y})
		}
	}
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}}
	for i, name := range append([]string{"gocl"}, r.Peers...) {
		if len(points[name]) > 0 {
			marks := must(plotter.NewScatter(points[name]))
			marks.GlyphStyle = draw.GlyphStyle{Color: plotutil.DarkColors[i], Shape: shapes[i%len(shapes)], Radius: 4}
			p.Add(marks)
			p.Legend.Add(name, marks)
		}
	}
	p.NominalY(titles...)
	p.Y.Min, p.Y.Max = -0.5, float64(len(titles))-0.5
	p.X.Min, p.X.Max = math.Floor(p.X.Min), math.Ceil(p.X.Max)+0.7 // room for the legend
	p.Legend.Top, p.Legend.Padding, p.Title.Padding, p.Title.TextStyle.Font.Size = true, 4, 8, 10
	var ticks plot.ConstantTicks
	for decade := p.X.Min; decade < p.X.Max; decade++ {
		ticks = append(ticks, plot.Tick{Value: decade, Label: formatSeconds(math.Pow10(int(decade)))})
	}
	p.X.Tick.Marker = ticks
	var svg strings.Builder
	must(must(p.WriterTo(860, vg.Length(80+16*len(titles)), "svg")).WriteTo(&svg))
	return strings.ReplaceAll(svg.String(), "Liberation Sans", "Liberation Sans,Arial,sans-serif") // of the same widths
}
