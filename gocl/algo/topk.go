package algo

import "math/bits"

const (
	maxChunkBits     = 11
	minChunkedRatio  = 16   // of a row's width to k
	minChunkedLength = 4096 // of all rows, for each compute unit of a GPU
	serialTopRun     = 256
)

// topRows sets each row of values and indices to the k largest keys in that row of src, and their columns.
func (j *job) topRows(width, k int, values, indices, src operand) {
	t := top{job: j, k: k, rows: src.n / width, run: 1, place: placeType(width)}
	if j.shape.serial() {
		t.run = serialTopRun
	}
	t.kernels = keyProgram(src.typ, "topk", "PLACE", t.place.name, "RUN", t.run)
	t.plan(width, indices, values, j.resident(src))
}

// A top is what the levels of topRows share.
type top struct {
	*job
	k, rows int
	run     int // results for each work-item
	place   *number
	kernels program
}

// plan finds the columns of the k best in each row of src: of keys, or if values is absent, of their standings.
//
// The k best lie in the k chunks whose own best are best. So it finds those chunks, which is the same problem
// but smaller, and sorts only their keys. No step's work depends on the data.
func (t top) plan(width int, columns, values, src operand) {
	standing, raw := src.typ.unsigned(), 0
	if values.typ != nil {
		raw = 1
	}
	chunkBits, length, chosen := t.chunkBits(width, standing), width, operand{}
	launch := func(name string, n, lanes int, out any, more ...any) {
		perGroup := t.shape.group / lanes * t.run
		t.launch(t.kernels, name, tiles(n, perGroup), append([]any{n, width, chunkBits, raw, out, src.arg}, more...)...)
	}

	if chunkBits > 0 {
		// On a GPU a work-item reads about 32 keys of a chunk, beside up to 31 others.
		chunks, laneBits := tiles(width, 1<<chunkBits), min(max(chunkBits-5, chunkBits/2-1), 5)
		if t.shape.serial() {
			laneBits = 0
		}
		bests := t.scratch(standing, t.rows*chunks)
		launch("summarize", bests.n, 1<<laneBits, bests.out, laneBits)
		chosen, length = t.scratch(t.place, t.rows*t.k), t.k<<chunkBits
		t.plan(chunks, chosen, operand{}, bests)
		t.sortRows(t.k, chosen) // so that equal keys keep their order
	}
	candidates := src
	if raw == 1 || chunkBits > 0 {
		candidates = t.scratch(standing, t.rows*length)
		launch("collect", candidates.n, 1, candidates.out, orNull(chosen.arg), t.k, length)
	}
	order := t.order(length, candidates, t.place)
	launch("pick", t.rows*t.k, 1, columns.out, orNull(chosen.arg), t.k, length, order.arg, orNull(values.out))
}

// chunkBits gives the logarithm of a chunk's length, which leaves about as many chunks as candidates, or 0 if it
// is faster to sort the rows whole.
func (t top) chunkBits(width int, standing *number) int {
	chunkBits := min(bits.Len(uint(width/t.k))/2, maxChunkBits)
	few := minChunkedLength
	if !t.shape.serial() && width <= t.shape.tileCapacity(sorting{src: pair{keys: operand{typ: standing}}}) {
		few *= t.shape.units
	}
	if width/t.k < minChunkedRatio || t.rows*width <= few {
		return 0
	}
	return chunkBits
}
