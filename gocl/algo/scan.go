package algo

import (
	"context"

	"github.com/gocl/gocl/gocl"
)

// Scan sets dst[i] to src[0] through src[i] combined in order: with [Plus], the running sum. op need not be
// commutative. Float results are the same on every run.
func Scan[T Number](ctx context.Context, dst, src Array[T], op Op) error {
	return perform(ctx, "Scan", func(j *job) { j.scanArray(dst, src, op, inclusive) })
}

// ExclusiveScan is [Scan] without src[i] itself, so dst[0] is the identity.
func ExclusiveScan[T Number](ctx context.Context, dst, src Array[T], op Op) error {
	return perform(ctx, "ExclusiveScan", func(j *job) { j.scanArray(dst, src, op, exclusive) })
}

// What the scan kernel writes.
type scanMode int32

const (
	inclusive scanMode = iota
	exclusive
	tileTotals
)

const serialScanTile = 16384

var scanModes = define("EXCLUSIVE", int(exclusive), "TOTALS", int(tileTotals))

func (j *job) scanArray(dst, src any, op Op, mode scanMode) {
	out, in := j.destination("dst", dst), j.operand("src", src)
	j.wantLength("dst", out, in.n)
	j.wantOp(op)
	if j.start() {
		in = j.apart(in, out)
		if !j.shape.nvidia {
			in = j.resident(in)
		}
		j.scan(out, in, op, mode)
	}
}

// scan plans a scan in dst's type. Most devices find each tile's total, scan those, and then scan the tiles.
// Where groups may wait for each other, they pass the totals on as they go.
func (j *job) scan(dst, src operand, op Op, mode scanMode) {
	p := program{files: "scan_serial", typ: dst.typ, op: op, value: elements(src).as(dst.typ.name)}
	items, link := serialScanTile, dst.typ.name
	if !j.shape.serial() {
		p.files, items = "scan_group", itemsIn(j.shape.scanBytes, dst.typ.size)
	}
	if j.shape.nvidia {
		p.files, link = "scan_chain scan_group", "ulong"
	}
	p.defines = scanModes + define("ITEMS", items, "LINK", link)

	tile := items * j.shape.group
	groups := tiles(dst.n, tile)
	var links any = gocl.Null
	switch {
	case groups == 1:
	case j.shape.nvidia:
		links = j.zeros(numberOf[uint64](), (groups+1)*tiles(dst.typ.size, 4)).arg
	default:
		carries := j.scratch(dst.typ, groups)
		if op.knownCommutative() {
			j.reduceTiles(carries, op, p.value, dst.n, tile)
		} else {
			j.launch(p, "scan", groups, dst.n, tileTotals, carries.out, gocl.Null)
		}
		j.scan(carries, carries, op, exclusive)
		links = carries.arg
	}
	j.launch(p, "scan", groups, dst.n, mode, dst.out, links)
}
