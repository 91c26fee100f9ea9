package algo

import "slices"

// A productAxis is one loop of a product: its length, and its stride in each array, or 0 where the array lacks it.
type productAxis struct{ dst, a, b, n int }

func (x productAxis) arg() [4]int64 {
	return [4]int64{int64(x.dst), int64(x.a), int64(x.b), int64(x.n)}
}

// continues reports whether x takes up where inner ends, so that the two are one axis.
func (x productAxis) continues(inner productAxis) bool {
	return x.dst == inner.dst*inner.n && x.a == inner.a*inner.n && x.b == inner.b*inner.n
}

// A product is dst = a × b, as loops over the operands' arrays from their offsets.
type product struct {
	dst, a, b            operand
	rows, columns, depth productAxis
	batches              []productAxis // innermost first
}

// transposed gives the same product as dstᵀ = bᵀ × aᵀ.
func (p product) transposed() product {
	p.a, p.b, p.rows, p.columns, p.batches = p.b, p.a, p.columns, p.rows, slices.Clone(p.batches)
	for _, x := range []*productAxis{&p.rows, &p.columns, &p.depth} {
		x.a, x.b = x.b, x.a
	}
	for i, x := range p.batches {
		p.batches[i].a, p.batches[i].b = x.b, x.a
	}
	return p
}

// merged gives p with the fewest batch axes, and at least one. A batch that shares one operand may become rows or
// columns, which makes one large product of many small ones.
func (p product) merged() product {
	var kept []productAxis
	for _, x := range p.batches {
		switch last := len(kept) - 1; {
		case x.n == 1:
		case x.b == 0 && p.rows.n == 1:
			p.rows = x
		case x.a == 0 && p.columns.n == 1:
			p.columns = x
		case x.continues(p.rows):
			p.rows.n *= x.n
		case x.continues(p.columns):
			p.columns.n *= x.n
		case last >= 0 && x.continues(kept[last]):
			kept[last].n *= x.n
		default:
			kept = append(kept, x)
		}
	}
	if p.batches = kept; kept == nil {
		p.batches = []productAxis{{n: 1}}
	}
	return p
}

func (p product) matrices() int {
	count := 1
	for _, x := range p.batches {
		count *= x.n
	}
	return count
}

func (p product) results() int { return p.matrices() * p.rows.n * p.columns.n }

// nearer reports whether neighbours along the first axis are nearer in memory than those along the second.
func nearer(stride, n, otherStride, otherN int) bool {
	return n > 1 && (otherN <= 1 || stride < otherStride)
}

func (p product) aAlongDepth() bool { return nearer(p.depth.a, p.depth.n, p.rows.a, p.rows.n) }
func (p product) bAlongDepth() bool { return nearer(p.depth.b, p.depth.n, p.columns.b, p.columns.n) }
