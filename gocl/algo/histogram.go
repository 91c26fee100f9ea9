package algo

import (
	"context"
	"maps"
	"slices"

	"github.com/gocl/gocl/gocl"
)

const (
	maxBins      = 1 << 30
	maxRowCount  = 1 << 30 // elements for one row of the table, far from overflowing its 32 bits
	maxGroupTile = 1 << 24 // keeps a work-item's loop short
	minCountTile = 16384
	minGroupTile = 4096
)

// Histogram sets counts[b] to the number of elements of src that fall in bin b. bin is an expression over x, the
// element, and vars, which may be nil; a float is rounded down. Elements whose bin is negative, NaN or beyond
// counts are left out. There may be up to 2^30 bins.
func Histogram[C, T Number](ctx context.Context, counts Array[C], src Array[T], bin string, vars Vars) error {
	return perform(ctx, "Histogram", func(j *job) { j.histogram(counts, src, bin, vars) })
}

// HistogramCommand is [Histogram] as a command.
func HistogramCommand[C, T Number](counts Array[C], src Array[T], bin string, vars Vars) gocl.Command {
	vars = maps.Clone(vars)
	return command("Histogram", func(j *job) { j.histogram(counts, src, bin, vars) })
}

func (j *job) histogram(counts, src any, bin string, vars Vars) {
	out, in := j.operand("counts", counts), j.operand("src", src)
	e := j.expression(bin, vars, variable{name: "x", operand: in})
	if j.wantBroadcast(e, "src", in.dims); out.n > maxBins {
		j.refuse("%d bins, over the limit of %d", out.n, maxBins)
	}
	if !j.start() {
		return
	}
	e = j.bind(e, in.dims, numberOf[uint32]())
	j.flatten(e)
	bins := out.n + 1 // the last takes what is left out
	inLocal := 4*bins <= min(j.shape.localMemory*3/4, 128<<10)
	groups, rows := j.shape.splitCount(in.n, bins)
	finishes := j.shape.nvidia && inLocal && rows == 1 && out.isWhole() && out.typ != half && e.check == nil
	count := func(table operand, dst any) {
		localBins := 1
		if inLocal {
			localBins = bins
		}
		p := program{files: "count", typ: numberOf[uint32](), value: e.asBin(out.n),
			defines: define("IN_LOCAL", inLocal, "FINISHES", finishes, "STORED", out.typ.name)}
		j.launch(p, "count", groups, in.n, tiles(in.n, groups), bins, gocl.Local[uint32](localBins), table.arg, rows, dst)
	}
	if finishes {
		j.write(out, !e.reads(out), func(out operand) { count(j.scratch(keptZero, bins+1), out.out) })
		return
	}
	newTable := j.zeros
	if inLocal && j.shape.serial() {
		newTable = j.scratch
	}
	table := newTable(numberOf[uint32](), rows*bins)
	count(table, gocl.Null)
	j.checkIndices(e.check)

	columns := rowMajor(out.dims...)
	columns.dims, columns.strides = append(columns.dims, rows), append(columns.strides, bins)
	out.layout, _ = out.reshaped(append(slices.Clip(out.dims), 1))
	j.reduceAxis(out, reduction{op: Plus, typ: numberOf[uint64]()}, elements(table.viewed(columns)), len(out.dims)-1)
}

// splitCount gives the groups that count n elements, and the rows that they count into. CPU threads have a row
// each; a GPU's groups share them.
func (s shape) splitCount(n, bins int) (groups, rows int) {
	rows = tiles(n, maxRowCount)
	if s.serial() {
		rows = max(rows, min(tiles(n, max(minCountTile, 4*bins)), 2*s.units))
		return rows, rows
	}
	return max(tiles(n, maxGroupTile), min(tiles(n, minGroupTile), 8*s.units)), rows
}

// asBin gives the expression as a bin, or as bins if it is none. The test is made in the expression's own type,
// since converting a float that is out of range is undefined.
func (e expression) asBin(bins int) *value {
	e.vars = append(e.vars, variable{name: "gocl_bins", operand: scalarOperand(uint32(bins))})
	e.before = "__auto_type gocl_bin = +"
	e.after = "\nreturn gocl_bin >= 0 && gocl_bin < gocl_bins ? (uint)gocl_bin : gocl_bins;"
	return e.as("uint")
}
