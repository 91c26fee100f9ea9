package main

import (
	"fmt"
	"strconv"
)

// Targets of the flat rows, in microseconds, for each length.
var (
	flatTargetsOnCPU = map[string][3]float64{"sort": {60, 2800, 70_000}}
	flatTargetsOnGPU = map[string][3]float64{
		"sort": {35, 75, 1250}, "sort-by-key": {37, 90, 2200}, "histogram": {18, 20, 100}, "normal": {13, 15, 110},
	}
)

// flatTrials are on float32 buffers.
func (b *bench) flatTrials() (trials []trial) {
	for i, length := range []int{5000, 700_000, byDevice(b, 16_000_000, 50_000_000)} {
		for _, c := range flatCases[float32](b.scaled(length)) {
			t := trial{
				fmt.Sprintf("%s/%d", c.name, length), c.title,
				atMost(flatTargetsOnCPU[c.name][i] * microsecond), atMost(flatTargetsOnGPU[c.name][i] * microsecond),
				func(b *bench) []row {
					r := c.pose(b, false).row()
					if r.length = length; c.name == "max-index" {
						return r.beside(sumCase[float32](b.scaled(length)).pose(b, false).inGocl("Sum"))
					}
					return []row{r}
				},
			}
			if c.name == "max-index" {
				t.cpu, t.gpu = withinReference(1.1), withinReference(1.1)
			}
			trials = append(trials, t)
		}
	}
	return trials
}

// besideGo shows from what length the device beats one core of Go, on buffers and on slices.
func besideGo[T element](b *bench, lengths ...int) (trials []trial) {
	for _, length := range lengths {
		for _, c := range flatCases[T](b.scaled(length)) {
			name, title := fmt.Sprintf("%s/%d/%T", c.name, length, T(0)), fmt.Sprintf("%s, %T", c.title, T(0))
			trials = append(trials, trial{name: name, title: title, setUp: func(b *bench) []row {
				own := c.pose(b, true)
				inGo := []*contender{own.asPeer("Go", own.inGo)}
				return []row{
					{variant: "buffers", length: length, gocl: c.pose(b, false).inGocl("buffers"), peers: inGo},
					{variant: "slices", length: length, gocl: c.pose(b, true).inGocl("slices"), peers: inGo},
				}
			}})
		}
	}
	return trials
}

func (b *bench) tensorTrials() (trials []trial) {
	const side, long = 4096, 1_000_003
	// add takes the targets in milliseconds, and 0 for none.
	add := func(name, title string, cpu, gpu float64, pose tensorCase, dims ...int) {
		name, title = name+"/"+joined(dims, "x", strconv.Itoa), title+", "+joined(dims, " × ", withCommas)
		dims = mapped(dims, b.scaled)
		trials = append(trials, trial{name, title, atMost(cpu * millisecond), atMost(gpu * millisecond),
			func(b *bench) []row {
				p, own := &problem{bench: b}, &problem{bench: b}
				pose(p, dims)
				r := p.row()
				if p.inCLBlast != nil {
					pose(own, dims)
					r.peers = append(r.peers, own.asPeer("CLBlast", own.inCLBlast))
				}
				return []row{r}
			}})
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
