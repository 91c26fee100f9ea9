package algo

import (
	"context"
	"math/bits"

	"github.com/gocl/gocl/gocl"
)

// Scan sets dst[i] to src[0] through src[i] combined in order: with [Plus], the running sum. op need not be
// commutative. Float results are the same on every run. A [Tensor] is scanned along its last axis.
func Scan[T Number](ctx context.Context, dst, src Array[T], op Op) error {
	return perform(ctx, "Scan", func(j *job) { j.scanArray(dst, src, op, inclusive) })
}

// ScanCommand is [Scan] as a command.
func ScanCommand[T Number](dst, src Array[T], op Op) gocl.Command {
	return command("Scan", func(j *job) { j.scanArray(dst, src, op, inclusive) })
}

// ExclusiveScan is [Scan] without src[i] itself, so dst[0] is the identity.
func ExclusiveScan[T Number](ctx context.Context, dst, src Array[T], op Op) error {
	return perform(ctx, "ExclusiveScan", func(j *job) { j.scanArray(dst, src, op, exclusive) })
}

// ExclusiveScanCommand is [ExclusiveScan] as a command.
func ExclusiveScanCommand[T Number](dst, src Array[T], op Op) gocl.Command {
	return command("ExclusiveScan", func(j *job) { j.scanArray(dst, src, op, exclusive) })
}

// What the scan kernel writes.
type scanMode int32

const (
	inclusive scanMode = iota
	exclusive
	tileTotals
)

const (
	serialScanTile = 16384
	shortScanItems = 4
)

var scanModes = define("EXCLUSIVE", int(exclusive), "TOTALS", int(tileTotals))

func (j *job) scanArray(dst, src any, op Op, mode scanMode) {
	out, in := j.operand("dst", dst), j.operand("src", src)
	out = j.fit("dst", out, in.dims)
	if j.wantOp(op); !j.start() {
		return
	}
	if !j.shape.nvidia {
		in = j.resident(in)
	}
	if out.isCompact() && out.typ != half && (!in.overlaps(out) || in.alignedWith(out)) {
		j.scanRows(out, in, lastLength(in), op, mode)
		return
	}
	sums := j.scratchOf(out.typ.computed(), out.dims)
	j.scanRows(sums, in, lastLength(in), op, mode)
	j.copy(out, sums)
}

// scan plans a scan of a flat array, in dst's type.
func (j *job) scan(dst, src operand, op Op, mode scanMode) { j.scanRows(dst, src, dst.n, op, mode) }

// scanRows plans a scan of each `width` elements into dst, which is compact. Short rows share a tile. For long ones,
// most devices find each tile's total, scan those, and then scan the tiles. Where groups may wait for each other, they
// pass the totals on as they go.
func (j *job) scanRows(dst, src operand, width int, op Op, mode scanMode) {
	width = min(width, dst.n) // with no rows, it could be any length
	e, rows := elements(src), dst.n/max(width, 1)
	j.flatten(e)
	p := program{files: "scan_serial", typ: dst.typ, op: op, value: e.as(dst.typ.name)}
	items, link := serialScanTile, dst.typ.name
	if !j.shape.serial() {
		p.files, items = "scan_group", itemsIn(j.shape.scanBytes, dst.typ.size)
		if rows > 1 && width < items {
			items = shortScanItems
		}
	}
	if j.shape.nvidia {
		p.files, link = "scan_chain scan_group", "ulong"
	}
	tile := items * j.shape.group
	pieces, shift := tiles(width, tile), bits.Len(uint(tile-1)) // a row takes 1<<shift places of a tile
	if rows > 1 {
		shift = min(shift, bits.Len(uint(max(width, min(items, j.shape.group))-1))) // on a GPU, whole runs
	}
	p.defines = scanModes + define("ITEMS", items, "LINK", link, "SHARED", 1<<shift < tile)

	groups := pieces * tiles(rows, max(tile>>shift, 1))
	var links any = gocl.Null
	switch {
	case pieces == 1:
	case j.shape.nvidia:
		links = j.zeros(numberOf[uint64](), max(rows, 1)*(pieces+1)*tiles(dst.typ.size, 4)).arg
	default:
		carries := j.scratch(dst.typ, groups)
		if op.knownCommutative() {
			j.tileTotals(carries, op, e, width, tile)
		} else {
			j.launch(p, "scan", groups, rows, width, pieces, shift, tileTotals, carries.out, gocl.Null)
		}
		j.scanRows(carries, carries, pieces, op, exclusive)
		links = carries.arg
	}
	j.launch(p, "scan", groups, rows, width, pieces, shift, mode, dst.out, links)
}
