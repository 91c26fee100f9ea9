package algo

import (
	"context"

	"github.com/gocl/gocl/gocl"
)

// Sort sorts keys in ascending order, as slices.Sort does: NaNs come first. A [Tensor] is sorted along its last axis.
func Sort[K Number](ctx context.Context, keys Array[K]) error {
	return perform(ctx, "Sort", func(j *job) { j.sort(keys) })
}

// SortCommand is [Sort] as a command.
func SortCommand[K Number](keys Array[K]) gocl.Command {
	return command("Sort", func(j *job) { j.sort(keys) })
}

// SortByKey is [Sort], and moves each element of values with its key. Equal keys stay in their order; as for
// cmp.Compare, all NaNs are equal, and so are -0 and +0.
func SortByKey[K, V Number](ctx context.Context, keys Array[K], values Array[V]) error {
	return perform(ctx, "SortByKey", func(j *job) { j.sortByKey(keys, values) })
}

// SortByKeyCommand is [SortByKey] as a command.
func SortByKeyCommand[K, V Number](keys Array[K], values Array[V]) gocl.Command {
	return command("SortByKey", func(j *job) { j.sortByKey(keys, values) })
}

// ArgSort sets indices to the positions from which [Sort] would take each element of src, which is not changed.
// Equal elements stay in their order. indices has the shape of src.
func ArgSort[T Number](ctx context.Context, indices Array[int64], src Array[T]) error {
	return perform(ctx, "ArgSort", func(j *job) { j.argSort(indices, src) })
}

// ArgSortCommand is [ArgSort] as a command.
func ArgSortCommand[T Number](indices Array[int64], src Array[T]) gocl.Command {
	return command("ArgSort", func(j *job) { j.argSort(indices, src) })
}

// TopK finds the k greatest elements along the last axis of src, the greatest first, and their positions. Of equal
// elements the earlier comes first, and NaN counts as the greatest, as it does for [Max]. values and indices have the
// shape of src, but for a last length of k.
func TopK[T Number](ctx context.Context, values Array[T], indices Array[int64], src Tensor[T], k int) error {
	return perform(ctx, "TopK", func(j *job) { j.topK(values, indices, src, k) })
}

// TopKCommand is [TopK] as a command.
func TopKCommand[T Number](values Array[T], indices Array[int64], src Tensor[T], k int) gocl.Command {
	return command("TopK", func(j *job) { j.topK(values, indices, src, k) })
}

func (j *job) sort(keys any) {
	if k := j.operand("keys", keys); j.start() && k.n > 0 {
		j.update(k, func(k operand) { j.sortRows(lastLength(k), k) })
	}
}

func (j *job) sortByKey(keys, values any) {
	k, v := j.operand("keys", keys), j.operand("values", values)
	v = j.fit("values", v, k.dims)
	if j.wantApart("keys and values", k, v); j.start() && k.n > 0 {
		j.update(j.deferred(k), func(k operand) {
			j.update(j.deferred(v), func(v operand) { j.sortRows(lastLength(k), k, v) })
		})
	}
}

func (j *job) argSort(indices, src any) {
	out, in := j.operand("indices", indices), j.operand("src", src)
	if out = j.fit("indices", out, in.dims); j.start() && in.n > 0 {
		j.write(out, out.isCompact() && !in.overlaps(out), func(out operand) {
			j.argSortRows(lastLength(in), out, j.compact(in))
		})
	}
}

func (j *job) topK(values, indices, src any, k int) {
	v, at, in := j.operand("values", values), j.operand("indices", indices), j.operand("src", src)
	last := j.axis(in.dims, -1)
	if k < 0 || k > lastLength(in) {
		j.refuse("k is %d, but must be from 0 to the last length of the shape %v", k, in.dims)
	}
	if j.err != nil {
		return
	}
	dims := withLength(in.dims, last, k)
	v, at = j.fit("values", v, dims), j.fit("indices", at, dims)
	if j.wantApart("values and indices", v, at); !j.start() || v.n == 0 {
		return
	}
	v, at = j.deferred(v), j.deferred(at)
	j.write(v, v.isCompact() && !in.overlaps(v), func(v operand) {
		j.write(at, at.isCompact() && !in.overlaps(at), func(at operand) {
			j.topRows(lastLength(in), k, v, at, j.compact(in))
		})
	})
}
