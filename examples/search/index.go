package main

import (
	"context"
	"errors"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

// An index keeps embeddings on a device, each scaled to a length of 1.
type index struct {
	dev        *gocl.Device
	buffer     *gocl.Buffer[float32]
	embeddings algo.Tensor[float32]
	width      int
}

// newIndex takes the embeddings one after the other, each `width` long.
func newIndex(ctx context.Context, dev *gocl.Device, embeddings []float32, width int) (*index, error) {
	buffer, err := gocl.BufferOf(dev, embeddings)
	if err != nil {
		return nil, err
	}
	x := &index{dev, buffer, algo.Shape(buffer, -1, width), width}
	squares, err := gocl.NewBuffer[float32](dev, len(embeddings)/width)
	if err == nil {
		defer squares.Close()
		err = dev.Do(ctx, normalise(x.embeddings, algo.Shape(squares, -1, 1))...)
	}
	if err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return x, nil
}

func (x *index) Close() error { return x.buffer.Close() }

// normalise scales each row to a length of 1. A row of zeros stays as it is.
func normalise(rows, squares algo.Tensor[float32]) []gocl.Command {
	return []gocl.Command{
		algo.MapReduceAxisCommand(squares, 1, algo.Plus, "x * x", algo.Vars{"x": rows}),
		algo.MapCommand(rows, "s > 0 ? x / sqrt(s) : 0", algo.Vars{"x": rows, "s": squares}),
	}
}

// search gives, for each query, the k nearest embeddings by cosine, and the softmax of their scores at a temperature.
// All the steps run with one wait, and only the results come back.
func (x *index) search(ctx context.Context, queries []float32, k int, temperature float32) (ids []int64, weights []float32, err error) {
	count := len(queries) / x.width
	// One buffer holds all that the steps pass on.
	work, err := gocl.NewBuffer[float32](x.dev, count*(x.width+x.embeddings.Len()/x.width+k+1))
	if err != nil {
		return nil, nil, err
	}
	defer work.Close()
	used := 0
	next := func(columns int) algo.Tensor[float32] {
		used += count * columns
		return algo.Shape(work, -1).Range(0, used-count*columns, used).Reshape(count, columns)
	}
	scores, q, best, sums := next(x.embeddings.Len()/x.width), next(x.width), next(k), next(1)

	ids, weights = make([]int64, count*k), make([]float32, count*k)
	softmax := algo.Vars{"x": best, "top": best.Range(1, 0, 1), "t": temperature}
	steps := []gocl.Command{algo.MapCommand(q, "x", algo.Vars{"x": algo.Shape(algo.Slice(queries), count, x.width)})}
	steps = append(steps, normalise(q, sums)...)
	steps = append(steps,
		algo.MatMulCommand(scores, q, x.embeddings.Transpose()),
		algo.TopKCommand(best, algo.Slice(ids), scores, k),
		algo.MapReduceAxisCommand(sums, 1, algo.Plus, "exp((x - top) / t)", softmax))
	softmax["sum"] = sums
	steps = append(steps, algo.MapCommand(algo.Slice(weights), "exp((x - top) / t) / sum", softmax))
	return ids, weights, x.dev.Do(ctx, steps...)
}
