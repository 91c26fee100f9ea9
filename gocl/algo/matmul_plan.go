package algo

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gocl/gocl/gocl"
)

// A productSize has a number for each loop of a product. batches is for the innermost batch axis.
type productSize struct{ batches, rows, columns, depth int }

func (s productSize) arg() [4]int64 { return productAxis{s.batches, s.rows, s.columns, s.depth}.arg() }

// A productTiling is a kernel, and how a product is cut up for it.
type productTiling struct {
	file, defines string
	args          []any       // after those that all the kernels take
	size          productSize // of a tile
	parts         int         // tiles along the depth that run side by side
	items         int         // in a group
	perGroup      int         // tiles
}

// evenly gives the length, a multiple of unit, that cuts n into at most count like pieces.
func evenly(n, count, unit int) int { return roundUp(tiles(n, max(1, count)), unit) }

// maxParts bounds the parts of a split depth, so that their sums fit in 32768 elements for each compute unit.
func (s shape) maxParts(p product) int { return max(1, 32768*s.units/p.results()) }

// maxSteps bounds the depth that a work-item sums in one launch. Some drivers cut long loops short.
func (s shape) maxSteps() int {
	switch {
	case s.serial():
		return math.MaxInt
	case s.nvidia:
		return 1 << 22
	}
	return 1 << 12
}

// productTiling chooses the kernel, and whether it computes p or its transpose.
func (s shape) productTiling(p product) (product, productTiling) {
	m, n, tiny := p.rows.n, p.columns.n, 128
	if s.serial() {
		tiny = 16
	}
	switch isThin := m*n <= tiny || min(m, n) == 1 || p.depth.n == 0; {
	case isThin && n == 1 && m > 1:
		return s.productTiling(p.transposed())
	case isThin && s.serial():
		return p, s.thinSerialTiling(p)
	case isThin:
		return p, s.thinGroupTiling(p)
	case s.serial():
		if q := p.transposed(); serialCycles(q) < serialCycles(p) {
			p = q
		}
		return p, s.serialTiling(p)
	case p.rows.dst < p.columns.dst:
		p = p.transposed()
	}
	return p, s.groupTiling(p)
}

// multiply plans a product whose dst is not empty, and shares no memory with a or b.
func (j *job) multiply(p product) {
	p, t := j.shape.productTiling(p.merged())
	if t.parts == 1 {
		j.multiplyTiles(p, t, 0)
		return
	}
	// Each part of the depth leaves a compact result, and a reduction adds those in a fixed order.
	p.batches = slices.Clone(p.batches)
	var axes []*productAxis
	for i := range slices.Backward(p.batches) {
		axes = append(axes, &p.batches[i])
	}
	axes = append(axes, &p.rows, &p.columns)
	sums := layout{dims: []int{1}, strides: []int{0}, offset: p.dst.offset}
	for _, x := range axes {
		sums.dims, sums.strides = append(sums.dims, x.n), append(sums.strides, x.dst)
	}
	dst := p.dst.viewed(sums)
	p.dst = j.scratchOf(dst.typ, withLength(sums.dims, 0, t.parts))
	for i, x := range axes {
		x.dst = p.dst.strides[1+i]
	}
	j.multiplyTiles(p, t, p.dst.strides[0])
	j.reduceAxis(dst, reduction{op: Plus}, elements(p.dst), 0)
}

// multiplyTiles plans the launches of a tiling. Each after the first adds a further stretch of the depth.
func (j *job) multiplyTiles(p product, t productTiling, spacing int) {
	counts := productSize{tiles(p.batches[0].n, t.size.batches), tiles(p.rows.n, t.size.rows),
		tiles(p.columns.n, t.size.columns), t.parts}
	groups := tiles(p.matrices()/p.batches[0].n*counts.batches*counts.rows*counts.columns*counts.depth, t.perGroup)
	var outer strings.Builder
	for i := range p.batches[1:] {
		fmt.Fprintf(&outer, "F(batch%d) ", 1+i)
	}
	for done := 0; done == 0 || done < p.depth.n; done += t.parts * t.size.depth {
		dst, depth := p.dst.out, p.depth
		if depth.n -= done; done > 0 {
			dst = p.dst.arg
		}
		origin := productAxis{dst: p.dst.offset, a: p.a.offset + done*depth.a, b: p.b.offset + done*depth.b}
		args := []any{dst, p.a.arg, p.b.arg, origin.arg(), p.rows.arg(), p.columns.arg(), depth.arg(),
			t.size.arg(), counts.arg(), spacing}
		for _, x := range p.batches {
			args = append(args, x.arg())
		}
		code := program{files: "matmul " + t.file, typ: p.dst.typ,
			defines: t.defines + define("ADD", done > 0, "OUTER_BATCHES(F)", outer.String())}
		j.call(code, "matmul", gocl.Over(groups*t.items).Group(t.items), append(args, t.args...)...)
	}
}
