package main

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
	"github.com/gocl/gocl/gocl/internal/bench/clblast"
)

// onMatrix is a case whose first input, x, has those dims, and whose result has the same unless shape is given.
func onMatrix(dims []int, numPy, pyTorch string, call func(*tensors) error, right func(int, float64) bool, shape ...int) tensorCase {
	return tensorCase{call: call, inputs: [][]int{dims}, shape: either(shape == nil, dims, shape), numPy: numPy, pyTorch: pyTorch, right: right}
}

func (c tensorCase) givingIndices() tensorCase { c.indexed = true; return c }

// line gives the elements along an axis of x, at one place on the other.
func line(dims []int, axis, place int) func(i int) float32 {
	return func(i int) float32 { return noise[float32](0, either(axis == 0, i*dims[1]+place, place*dims[1]+i)) }
}

func sumAlong(axis int) func([]int) tensorCase {
	return func(d []int) tensorCase {
		expr := "x.sum(" + strconv.Itoa(axis) + ")"
		return onMatrix(d, expr, expr, func(t *tensors) error { return algo.ReduceAxis(background, t.out, t.x, axis, algo.Plus) },
			func(at int, got float64) bool { return isSum(got, d[axis], line(d, axis, at)) }, d[1-axis])
	}
}

func maxIndexAlong(axis int) func([]int) tensorCase {
	return func(d []int) tensorCase {
		expr := "x.argmax(" + strconv.Itoa(axis) + ")"
		return onMatrix(d, expr, expr, func(t *tensors) error { return algo.MaxIndexAxis(background, t.indices, t.x, axis) },
			func(at int, got float64) bool { return indexHasRank(got, d[axis]-1, d[axis], line(d, axis, at)) }, d[1-axis]).givingIndices()
	}
}

func top10(d []int) tensorCase {
	const numPy = "np.take_along_axis(top := x.argpartition(-10)[:, -10:], np.argsort(-np.take_along_axis(x, top, 1)), 1)"
	return onMatrix(d, numPy, "x.topk(10).indices", func(t *tensors) error { return algo.TopK(background, t.out, t.indices, t.x, 10) },
		func(at int, got float64) bool { return indexHasRank(got, d[1]-1-at%10, d[1], line(d, 1, at/10)) }, d[0], 10).givingIndices()
}

func softmax(d []int) tensorCase {
	c := onMatrix(d, "np.divide(np.exp(np.subtract(x, x.max(1, keepdims=True), out), out), out.sum(1, keepdims=True), out)", "x.softmax(1)",
		func(t *tensors) error {
			return t.x.Device().Do(background, algo.ReduceAxisCommand(t.u, t.x, 1, algo.Greatest),
				algo.MapReduceAxisCommand(t.v, 1, algo.Plus, "exp(x - top)", algo.Vars{"x": t.x, "top": t.u}),
				algo.MapCommand(t.out, "exp(x - top) / sum", algo.Vars{"x": t.x, "top": t.u, "sum": t.v}))
		}, func(at int, got float64) bool {
			x := line(d, 1, at/d[1])
			exp := func(i int) float64 { return math.Exp(float64(x(i))) }
			sum, _ := sums(d[1], exp)
			return math.Abs(got*sum/exp(at%d[1])-1) < 1e-4
		})
	c.spare = []int{d[0], 1}
	return c
}

func standardise(d []int) tensorCase {
	c := onMatrix(d, "np.divide(np.subtract(x, x.mean(0), out), x.std(0), out)", "(x - x.mean(0)) / x.std(0, correction=0)",
		func(t *tensors) error {
			n := float32(d[0])
			return t.x.Device().Do(background, algo.MapReduceAxisCommand(t.u, 0, algo.Plus, "x / n", algo.Vars{"x": t.x, "n": n}),
				algo.MapReduceAxisCommand(t.v, 0, algo.Plus, "(x - mean) * (x - mean)", algo.Vars{"x": t.x, "mean": t.u}),
				algo.MapCommand(t.out, "(x - mean) * sqrt(n / squares)", algo.Vars{"x": t.x, "mean": t.u, "squares": t.v, "n": n}))
		}, func(at int, got float64) bool {
			x, n := line(d, 0, at%d[1]), float64(d[0])
			sum, squares := sums(d[0], x)
			return math.Abs(got-(float64(x(at/d[1]))-sum/n)/math.Sqrt(squares/n-sum*sum/n/n)) < 1e-4
		})
	c.spare = d[1:]
	return c
}

func transpose(d []int) tensorCase {
	return onMatrix(d, "np.copyto(out, x.T)", "out.copy_(x.T)",
		func(t *tensors) error { return algo.Map(background, t.out, "x", algo.Vars{"x": t.x.Transpose()}) },
		func(at int, got float64) bool { return float32(got) == line(d, 0, at/d[0])(at%d[0]) }, d[1], d[0])
}

func subtract(d []int) tensorCase {
	c := onMatrix(d, "np.subtract(x, y, out)", "x - y",
		func(t *tensors) error { return algo.Map(background, t.out, "x - y", algo.Vars{"x": t.x, "y": t.y}) },
		func(at int, got float64) bool {
			return float32(got) == noise[float32](0, at)-noise[float32](1, at%d[1])
		})
	c.inputs = append(c.inputs, d[1:])
	return c
}

func scanRows(d []int) tensorCase {
	return onMatrix(d, "x.cumsum(1, out=out)", "x.cumsum(1)", func(t *tensors) error { return algo.Scan(background, t.out, t.x, algo.Plus) },
		func(at int, got float64) bool { return isSum(got, at%d[1]+1, line(d, 1, at/d[1])) })
}

func sortRows(d []int) tensorCase {
	return onMatrix(d, "np.copyto(out, x) or out.sort()", "x.sort().values", func(t *tensors) error {
		return t.x.Device().Do(background, gocl.Copy(t.buffers[1], t.buffers[0]), algo.SortCommand(t.out))
	}, func(at int, got float64) bool { return hasRank(got, at%d[1], d[1], line(d, 1, at/d[1])) })
}

func argSortRows(d []int) tensorCase {
	return onMatrix(d, "x.argsort()", "x.argsort(stable=True)", func(t *tensors) error { return algo.ArgSort(background, t.indices, t.x) },
		func(at int, got float64) bool { return indexHasRank(got, at%d[1], d[1], line(d, 1, at/d[1])) }).givingIndices()
}

// pickStep is prime, so that its multiples scatter to each place once.
const pickStep = 104729

func gather(d []int) tensorCase {
	c := onMatrix(d, "x.take(picks, 0)", "x.index_select(0, picks)", func(t *tensors) error { return algo.Gather(background, t.out, t.x, t.picks, 0) },
		func(at int, got float64) bool { return float32(got) == line(d, 1, at/d[1]*pickStep%d[0])(at%d[1]) }, d[0]/10, d[1])
	c.picks = []int{d[0] / 10, d[0]}
	return c
}

func scatter(d []int) tensorCase {
	inverse := int(new(big.Int).ModInverse(big.NewInt(pickStep), big.NewInt(int64(d[0]))).Int64())
	c := onMatrix(d, "out.put(picks, x)", "out.scatter_(0, picks, x)", func(t *tensors) error { return algo.Scatter(background, t.out, t.x, t.picks, 0) },
		func(at int, got float64) bool { return float32(got) == noise[float32](0, at*inverse%d[0]) })
	c.picks = []int{d[0], d[0]}
	return c
}

// multiply takes the rows, the columns and the inner length of a product, after its number of batches if it has them.
func multiply(transposed bool) func([]int) tensorCase {
	return func(d []int) tensorCase {
		batches, m, n, k := d[:len(d)-3], d[len(d)-3], d[len(d)-2], d[len(d)-1]
		shaped := func(dims ...int) []int { return slices.Concat(batches, dims) }
		y := either(transposed, "y.T", "y")
		c := onMatrix(shaped(m, k), "np.matmul(x, "+y+", out)", "x @ "+y,
			func(t *tensors) error {
				return algo.MatMul(background, t.out, t.x, either(transposed, t.y.Transpose(), t.y))
			},
			func(at int, got float64) bool {
				row, column, batch := at/n, at%n, at/n/m
				return isSum(got, k, func(i int) float32 {
					return noise[float32](0, row*k+i) * noise[float32](1, batch*n*k+either(transposed, column*k+i, i*n+column))
				})
			}, shaped(m, n)...)
		c.inputs = append(c.inputs, either(transposed, shaped(n, k), shaped(k, n)))
		if len(batches) == 0 {
			c.clblast = func(blas *clblast.Library, queue uintptr, t *tensors) {
				blas.Multiply(queue, t.buffers[2].Handle(), t.buffers[0].Handle(), t.buffers[1].Handle(), m, n, k, transposed)
			}
		}
		return c
	}
}
