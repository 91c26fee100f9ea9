package algo

import "math/bits"

const (
	maxChunkBits = 11
	serialTopRun = 1024 // RUN in topk.cl
)

// topRows sets each row of values and indices to the k largest keys in that row of src, and their columns.
func (j *job) topRows(width, k int, values, indices, src operand) {
	t := top{j, k, src.n / width, placeType(width), keyProgram(src.typ, "topk", "PLACE", placeType(width).name)}
	t.plan(width, indices, values, j.resident(src))
}

// A top is what the levels of topRows share.
type top struct {
	*job
	k, rows int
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
		perGroup := t.shape.group / lanes
		if t.shape.serial() {
			perGroup = serialTopRun
		}
		t.launch(t.kernels, name, tiles(n, perGroup), append([]any{n, width, chunkBits, raw, out, src.arg}, more...)...)
	}

	if chunkBits > 0 {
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
	few := 4096
	if !t.shape.serial() && width <= t.shape.tileCapacity(sorting{src: pair{keys: operand{typ: standing}}}) {
		few = 4096 * t.shape.units
	}
	if width/t.k < 16 || t.rows*width <= few {
		return 0
	}
	return chunkBits
}
