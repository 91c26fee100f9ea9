// Package algo computes on arrays on an OpenCL device, with no kernel to write: map, reduce, scan, filter,
// histogram, sort, gather, matrix products and random numbers.
//
// Every function takes an [Array]: a *[gocl.Buffer], so that steps chain without leaving the device, or a
// plain slice wrapped by [Slice]. [Shape] views either as a [Tensor] with several axes, which are broadcast as in
// NumPy. Each call returns when its work is done and is safe from any number of goroutines.
//
//	err := algo.Map(ctx, y, "a*x + y", algo.Vars{"a": float32(2), "x": x, "y": y})
//	sum, err := algo.Sum(ctx, y)
//	err = algo.ReduceAxis(ctx, rowSums, algo.Shape(y, rows, columns), 1, algo.Plus)
//
// Each function has a twin, such as [MapCommand], that returns a [gocl.Command] for [gocl.Device.Do] or a queue. The
// command keeps the values that its Vars had, and may be used any number of times.
//
// Expressions are OpenCL C. The first call with an expression, its types and a kind of layout builds a kernel; later
// calls build nothing, whatever the scalars' values. A mistake in one is a *[gocl.BuildError]
// whose lines and columns are the expression's own. An expression is code that runs on the device, so it
// must not come from someone you do not trust; pass their numbers as [Vars].
//
// A destination may overlap the inputs in any way. The result is as if they had all been read first.
package algo
