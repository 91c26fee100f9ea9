package algo

import (
	"context"

	"github.com/gocl/gocl/gocl"
)

const (
	maxBins      = 1 << 30
	maxRowCount  = 1 << 30 // elements for one row of the table, far from overflowing its 32 bits
	maxGroupTile = 1 << 24 // keeps a work-item's loop short
	minCountTile = 16384
)

// Histogram sets counts[b] to the number of elements of src that fall in bin b. bin is an expression over x, the
// element, and vars, which may be nil; a float is rounded down. Elements whose bin is negative, NaN or beyond
// counts are left out. There may be up to 2^30 bins.
func Histogram[C, T Number](ctx context.Context, counts Array[C], src Array[T], bin string, vars Vars) error {
	return perform(ctx, "Histogram", func(j *job) {
		out, in := j.destination("counts", counts), j.operand("src", src)
		e := j.expression(bin, vars, variable{"x", in})
		j.wantLengths(e, in.n)
		if out.n > maxBins {
			j.refuse("%d bins, over the limit of %d", out.n, maxBins)
		}
		if !j.start() {
			return
		}
		bins := out.n + 1 // the last takes what is left out
		inLocal := 4*bins <= min(j.shape.localMemory*3/4, 128<<10)
		groups, rows := j.shape.splitCount(in.n, bins)
		localBins := 1
		if inLocal {
			localBins = bins
		}
		table := j.zeros(numberOf[uint32](), rows*bins)
		p := program{files: "count", typ: table.typ, value: e.asBin(out.n), defines: define("IN_LOCAL", inLocal)}
		j.launch(p, "count", groups, in.n, tiles(in.n, groups), bins, gocl.Local[uint32](localBins), table.arg, rows, bins, 1)
		j.store(out, value{source: addColumns, args: []any{table.arg, rows, bins}})
	})
}

var addColumns = kernelFile("histogram")

// splitCount gives the groups that count n elements, and the rows that they count into. CPU threads have a row
// each; a GPU's groups share them.
func (s shape) splitCount(n, bins int) (groups, rows int) {
	rows = tiles(n, maxRowCount)
	if s.serial() {
		rows = max(rows, min(tiles(n, max(minCountTile, 4*bins)), 2*s.units))
		return rows, rows
	}
	return max(tiles(n, maxGroupTile), min(tiles(n, minCountTile), 8*s.units)), rows
}

// asBin gives the expression as a bin, or as bins if it is none. The test is made in the expression's own type,
// since converting a float that is out of range is undefined.
func (e expression) asBin(bins int) value {
	e.vars = append(e.vars, variable{"gocl_bins", operand{arg: bins, typ: numberOf[uint32](), scalar: true}})
	text := quote("expression", e.text)
	return e.function("uint", "__typeof__"+text+" gocl_bin = "+text+
		";\nreturn gocl_bin >= 0 && gocl_bin < gocl_bins ? (uint)gocl_bin : gocl_bins;")
}
