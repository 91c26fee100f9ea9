package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
	"github.com/gocl/gocl/gocl/internal/bench/clblast"
)

// A tensorCase is an algorithm on float32 tensors. Its result is out, or else indices.
type tensorCase struct {
	problem
	call    func(t *tensors) error
	indexed bool
	spare   []int // the shape of u and v
	clblast func(blas *clblast.Library, queue uintptr, t *tensors)
}

type tensors struct {
	x, y, out, u, v algo.Tensor[float32]
	indices, picks  algo.Tensor[int64]
	buffers         []*gocl.Buffer[float32] // behind the inputs, and then out
}

func (b *bench) tensorTrials() (trials []trial) {
	const side, long = 4096, 1_000_003
	// add takes the targets in milliseconds, and 0 for none.
	add := func(name, title string, cpu, gpu float64, newCase func(dims []int) tensorCase, dims ...int) {
		var digits, grouped []string
		for i, d := range dims {
			digits, grouped, dims[i] = append(digits, strconv.Itoa(d)), append(grouped, humanize.Comma(int64(d))), b.scaled(d)
		}
		trials = append(trials, trial{name + "/" + strings.Join(digits, "x"), title + ", " + strings.Join(grouped, " × "),
			atMost(cpu * millisecond), atMost(gpu * millisecond), newCase(dims).rows})
	}
	queries, embeddings, square := byDevice(b, 32, 64), byDevice(b, 100_000, 1_000_000), byDevice(b, 1024, side)
	add("matmul", "Matrix product", 25, 3, multiply(false), square, square, square)
	add("matmul-transposed", "Matrix product, B transposed", 31, 1.3, multiply(true), queries, embeddings, 384)
	add("matmul", "Matrix product", 0, 0, multiply(false), 1000, 1001, 999)
	add("matmul", "Matrix product", 0, 0, multiply(false), 300, 300, 300)
	add("matmul", "Matrix product", 0, 0, multiply(false), 64, 64, 1_000_000)
	add("matmul-vector", "Matrix by vector", 0, 0, multiply(false), side, 1, side)
	add("matmul-batches", "Batches of products", 0, 0, multiply(false), 1000, 32, 32, 32)
	add("top-10", "Top 10 of each row", 2, 0.2, top10, queries, embeddings)
	for axis, each := range []string{"column", "row"} {
		add("sum-"+each+"s", "Sum of each "+each, 2.5, 0.04, sumAlong(axis), side, side)
		add("sum-"+each+"s", "Sum of each "+each, 0, 0, sumAlong(axis), long, 3)
		add("sum-"+each+"s", "Sum of each "+each, 0, 0, sumAlong(axis), 3, long)
		add("max-index-"+each+"s", "Index of the greatest in each "+each, 0, 0, maxIndexAlong(axis), side, side)
	}
	add("softmax", "Softmax of each row", 18, 0.12, softmax, side, side)
	add("transpose", "Transposed copy", 15, 0.07, transpose, side, side)
	add("standardise", "Columns standardised", 0, 0.15, standardise, side, side)
	add("broadcast", "A vector subtracted from each row", 0, 0, subtract, long, 3)
	add("scan-rows", "Scan of each row", 0, 0, scanRows, side, side)
	add("sort-rows", "A copy and Sort of each row", 0, 0, sortRows, square, square)
	add("argsort-rows", "ArgSort of each row", 0, 0, argSortRows, square, square)
	add("gather", "Gather of a tenth of the rows", 0, 0, gather, 100_000, 384)
	add("scatter", "Scatter", 0, 0, scatter, 700_000)
	return trials
}

func (c tensorCase) newTensors(b *bench) *tensors {
	t := new(tensors)
	for i, shape := range slices.Concat(c.inputs, [][]int{c.shape}) {
		t.buffers = append(t.buffers, newBuffer[float32](b, product(shape)))
		if t.out = algo.Shape(t.buffers[i], shape...); i < len(c.inputs) {
			fillWithNoise(t.buffers[i], i)
			*either(i == 0, &t.x, &t.y) = t.out
		}
	}
	t.u, t.v = newTensor[float32](b, c.spare), newTensor[float32](b, c.spare)
	t.indices = newTensor[int64](b, either(c.indexed, c.shape, nil))
	if c.picks != nil {
		t.picks = newTensor[int64](b, c.picks[:1])
		check(algo.Map(background, t.picks, "i * step % among", algo.Vars{"step": pickStep, "among": c.picks[1]}))
	}
	return t
}

func newTensor[T algo.Number](b *bench, shape []int) algo.Tensor[T] {
	return algo.Shape(newBuffer[T](b, product(shape)), shape...)
}

func (c tensorCase) rows(b *bench) []row {
	t := c.newTensors(b)
	call := func() { check(c.call(t)) }
	r := versus(either(c.indexed, solving(c.problem, "gocl", t.indices, call), solving(c.problem, "gocl", t.out, call)),
		b.inArrayLibraries(c.problem)...)
	if b.blas != nil && c.clblast != nil {
		own, queue := c.newTensors(b), keep(b, must(b.device.NewQueue())).Handle()
		check(own.buffers[2].Fill(background, 0)) // the pool may have left a right result there
		peer := calling("CLBlast", func() { c.clblast(b.blas, queue, own) }, func() { c.judge(reading(own.out)) })
		peer.slow, r.peers = slowCall, append(r.peers, peer)
	}
	return []row{r}
}
