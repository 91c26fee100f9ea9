package algo

const (
	serialVector = 64   // bytes
	serialRows   = 12   // a multiple of the rows that a thread keeps in registers
	slabWidth    = 1024 // bytes
	slabDepth    = 384
)

// serialCycles estimates the time for one matrix: the arithmetic, the copy of b, and whatever must be transposed.
func serialCycles(p product) float64 {
	m, n, k, size := float64(p.rows.n), float64(p.columns.n), float64(p.depth.n), p.dst.typ.size
	cycles := float64(roundUp(p.rows.n, serialRows))*float64(tiles(p.columns.n, 2*serialVector/size))*k + 0.5*k*n
	if p.columns.b != 1 {
		cycles += 0.5 * k * n
	}
	if p.columns.dst != 1 {
		cycles += 0.6 * m * n * float64(tiles(p.depth.n, slabDepth))
	}
	if p.depth.a != 1 {
		cycles += 0.7 * m * k * float64(tiles(p.columns.n, slabWidth/size))
	}
	return cycles
}

func (s shape) serialTiling(p product) productTiling {
	// A slab of b and a strip of a must fit in local memory, which stands for the cache.
	width, depth, size := slabWidth, slabDepth, p.dst.typ.size
	for (width+serialRows*size)*depth+serialRows*serialVector > s.localMemory && depth > 48 {
		if width > 256 {
			width /= 2
		} else {
			depth /= 2
		}
	}
	t := s.shareAmongThreads(p, width/size, width/size, 8*serialRows, 1<<21)
	t.file = "matmul_serial"
	t.defines += define("DEPTH", depth)
	return t
}

func (s shape) thinSerialTiling(p product) productTiling {
	most := 16384 / p.dst.typ.size
	least := most
	if p.bAlongDepth() {
		least = 32
	}
	t := s.shareAmongThreads(p, least, most, serialRows, 1<<16)
	// A running sum loses digits as it grows, so a long one is cut even where there is no thread to spare.
	if parts := min(p.depth.n>>16, s.maxParts(p)); parts > t.parts {
		t.size.depth = evenly(p.depth.n, parts, serialVector)
		t.parts = tiles(p.depth.n, t.size.depth)
	}
	t.file = "matmul_thin"
	return t
}

// shareAmongThreads cuts p into a few tiles for each thread, if each still has grain products to compute.
// It cuts the depth last, since that takes scratch memory.
func (s shape) shareAmongThreads(p product, minColumns, maxColumns, minRows, grain int) productTiling {
	width := serialVector / p.dst.typ.size
	wanted := int(min(float64(p.results())*float64(p.depth.n)/float64(grain)+1, float64(4*s.units)))
	var size productSize
	// cut divides an axis as far as more tiles are wanted.
	cut := func(n, least, most, unit int) int {
		length := evenly(n, max(tiles(n, most), min(wanted, n/least)), unit)
		wanted = tiles(wanted, tiles(n, length))
		return length
	}
	wanted = tiles(wanted, p.matrices()/p.batches[0].n)
	size.batches = cut(p.batches[0].n, 1, p.batches[0].n, 1)
	size.columns = cut(p.columns.n, minColumns, maxColumns, 2*width)
	size.rows = cut(p.rows.n, minRows, 1<<30, serialRows)
	if size.depth = max(1, p.depth.n); wanted > 2 {
		size.depth = evenly(p.depth.n, min(wanted, p.depth.n/256, s.maxParts(p)), width)
	}
	return productTiling{size: size, parts: tiles(p.depth.n, size.depth), items: 1, perGroup: 1,
		defines: define("WIDTH", width, "TILE_COLUMNS", maxColumns)}
}
