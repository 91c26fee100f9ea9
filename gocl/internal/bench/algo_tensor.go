package main

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/gocl/gocl/gocl/algo"
)

// A tensorCase poses a problem on float32 tensors. d is the shape of x.
type tensorCase func(p *problem, d []int)

// line gives the elements along an axis of x, at one place on the other.
func line(d []int, axis, place int) func(i int) float32 {
	return func(i int) float32 { return noiseOfX[float32](either(axis == 0, i*d[1]+place, place*d[1]+i)) }
}

// tensors makes x and the result.
func (p *problem) tensors[R algo.Number](d []int, result ...int) (algo.Tensor[float32], algo.Tensor[R]) {
	return p.input[float32](d...).shaped, p.output[R](result...).shaped
}

func (p *problem) scratch(shape ...int) algo.Tensor[float32] {
	return p.newArray[float32](shape...).shaped
}

func sumAlong(axis int) tensorCase {
	return func(p *problem, d []int) {
		x, out := p.tensors[float32](d, d[1-axis])
		expr := "x.sum(" + strconv.Itoa(axis) + ")"
		p.solve(expr, expr, func() error { return algo.ReduceAxis(background, out, x, axis, algo.Plus) },
			func(at int, got float64) bool { return isSum(got, d[axis], line(d, axis, at)) })
	}
}

func maxIndexAlong(axis int) tensorCase {
	return func(p *problem, d []int) {
		x, out := p.tensors[int64](d, d[1-axis])
		expr := "x.argmax(" + strconv.Itoa(axis) + ")"
		p.solve(expr, expr, func() error { return algo.MaxIndexAxis(background, out, x, axis) },
			func(at int, got float64) bool { return indexHasRank(got, d[axis]-1, d[axis], line(d, axis, at)) })
	}
}

func top10(p *problem, d []int) {
	x, out := p.tensors[int64](d, d[0], 10)
	values := p.scratch(d[0], 10)
	p.solve("np.take_along_axis(top := x.argpartition(-10)[:, -10:], np.argsort(-np.take_along_axis(x, top, 1)), 1)",
		"x.topk(10).indices", func() error { return algo.TopK(background, values, out, x, 10) },
		func(at int, got float64) bool { return indexHasRank(got, d[1]-1-at%10, d[1], line(d, 1, at/10)) })
}

func softmax(p *problem, d []int) {
	x, out := p.tensors[float32](d, d...)
	top, sum := p.scratch(d[0], 1), p.scratch(d[0], 1)
	p.solve("np.divide(np.exp(np.subtract(x, x.max(1, keepdims=True), out), out), out.sum(1, keepdims=True), out)", "x.softmax(1)", func() error {
		return p.device.Do(background, algo.ReduceAxisCommand(top, x, 1, algo.Greatest),
			algo.MapReduceAxisCommand(sum, 1, algo.Plus, "exp(x - top)", algo.Vars{"x": x, "top": top}),
			algo.MapCommand(out, "exp(x - top) / sum", algo.Vars{"x": x, "top": top, "sum": sum}))
	}, func(at int, got float64) bool {
		exp := func(i int) float64 { return math.Exp(float64(line(d, 1, at/d[1])(i))) }
		sum, _ := sums(d[1], exp)
		return math.Abs(got*sum/exp(at%d[1])-1) < 1e-4
	})
}

func standardise(p *problem, d []int) {
	x, out := p.tensors[float32](d, d...)
	mean, squares, n := p.scratch(d[1]), p.scratch(d[1]), float32(d[0])
	p.solve("np.divide(np.subtract(x, x.mean(0), out), x.std(0), out)", "(x - x.mean(0)) / x.std(0, correction=0)", func() error {
		return p.device.Do(background, algo.MapReduceAxisCommand(mean, 0, algo.Plus, "x / n", algo.Vars{"x": x, "n": n}),
			algo.MapReduceAxisCommand(squares, 0, algo.Plus, "(x - mean) * (x - mean)", algo.Vars{"x": x, "mean": mean}),
			algo.MapCommand(out, "(x - mean) * sqrt(n / squares)", algo.Vars{"x": x, "mean": mean, "squares": squares, "n": n}))
	}, func(at int, got float64) bool {
		x, n := line(d, 0, at%d[1]), float64(n)
		sum, squares := sums(d[0], x)
		return math.Abs(got-(float64(x(at/d[1]))-sum/n)/math.Sqrt(squares/n-sum*sum/n/n)) < 1e-4
	})
}

func transpose(p *problem, d []int) {
	x, out := p.tensors[float32](d, d[1], d[0])
	p.solve("np.copyto(out, x.T)", "out.copy_(x.T)", func() error { return algo.Map(background, out, "x", algo.Vars{"x": x.Transpose()}) },
		func(at int, got float64) bool { return float32(got) == line(d, 0, at/d[0])(at%d[0]) })
}

func subtract(p *problem, d []int) {
	x, out := p.tensors[float32](d, d...)
	y := p.input[float32](d[1]).shaped
	p.solve("np.subtract(x, y, out)", "x - y", func() error { return algo.Map(background, out, "x - y", algo.Vars{"x": x, "y": y}) },
		func(at int, got float64) bool {
			return float32(got) == noiseOfX[float32](at)-noise[float32](1, at%d[1])
		})
}

func scanRows(p *problem, d []int) {
	x, out := p.tensors[float32](d, d...)
	p.solve("x.cumsum(1, out=out)", "x.cumsum(1)", func() error { return algo.Scan(background, out, x, algo.Plus) },
		func(at int, got float64) bool { return isSum(got, at%d[1]+1, line(d, 1, at/d[1])) })
}

func sortRows(p *problem, d []int) {
	x, out := p.input[float32](d...), p.output[float32](d...)
	p.solve("np.copyto(out, x) or out.sort()", "x.sort().values",
		func() error { return p.device.Do(background, out.copyOf(x), algo.SortCommand(out.shaped)) },
		func(at int, got float64) bool { return hasRank(got, at%d[1], d[1], line(d, 1, at/d[1])) })
}

func argSortRows(p *problem, d []int) {
	x, out := p.tensors[int64](d, d...)
	p.solve("x.argsort()", "x.argsort(stable=True)", func() error { return algo.ArgSort(background, out, x) },
		func(at int, got float64) bool { return indexHasRank(got, at%d[1], d[1], line(d, 1, at/d[1])) })
}

// pickStep is prime, so that its multiples scatter to each place once.
const pickStep = 104729

func (p *problem) pick(count, among int) algo.Array[int64] {
	picks := p.newArray[int64](count).flat
	p.picks = []int{count, pickStep, among}
	check(algo.Map(background, picks, "i * step % among", algo.Vars{"step": pickStep, "among": among}))
	return picks
}

func gather(p *problem, d []int) {
	x, out := p.tensors[float32](d, d[0]/10, d[1])
	picks := p.pick(d[0]/10, d[0])
	p.solve("x.take(picks, 0)", "x.index_select(0, picks)", func() error { return algo.Gather(background, out, x, picks, 0) },
		func(at int, got float64) bool { return float32(got) == line(d, 1, at/d[1]*pickStep%d[0])(at%d[1]) })
}

func scatter(p *problem, d []int) {
	x, out := p.tensors[float32](d, d...)
	picks, inverse := p.pick(d[0], d[0]), new(big.Int).ModInverse(big.NewInt(pickStep), big.NewInt(int64(d[0])))
	p.solve("out.put(picks, x)", "out.scatter_(0, picks, x)", func() error { return algo.Scatter(background, out, x, picks, 0) },
		func(at int, got float64) bool { return float32(got) == noiseOfX[float32](at*int(inverse.Int64())%d[0]) })
}

// multiply takes the rows, the columns and the inner length of a product, after its number of batches if it has them.
func multiply(transposed bool) tensorCase {
	return func(p *problem, d []int) {
		batches, m, n, k := d[:len(d)-3], d[len(d)-3], d[len(d)-2], d[len(d)-1]
		shape := func(dims ...int) []int { return slices.Concat(batches, dims) }
		x, y := p.input[float32](shape(m, k)...), p.input[float32](either(transposed, shape(n, k), shape(k, n))...)
		out, second, name := p.output[float32](shape(m, n)...), either(transposed, y.shaped.Transpose(), y.shaped), either(transposed, "y.T", "y")
		p.solve("np.matmul(x, "+name+", out)", "x @ "+name, func() error { return algo.MatMul(background, out.shaped, x.shaped, second) },
			func(at int, got float64) bool {
				row, column, batch := at/n, at%n, at/n/m
				return isSum(got, k, func(i int) float32 {
					return noiseOfX[float32](row*k+i) * noise[float32](1, batch*n*k+either(transposed, column*k+i, i*n+column))
				})
			})
		if p.blas != nil && len(batches) == 0 {
			queue := keep(p.bench, must(p.device.NewQueue()))
			p.inCLBlast = func() {
				p.blas(queue.Handle(), out.buffer.Handle(), x.buffer.Handle(), y.buffer.Handle(), m, n, k, transposed)
			}
		}
	}
}
