// Package algo runs map, reduce, scan, filter, histogram, sort and random numbers on an OpenCL device,
// with no kernel to write.
//
// Every function takes an [Array]: a *[gocl.Buffer], so that steps chain without leaving the device, or a
// plain slice wrapped by [Slice]. Each call returns when its work is done and is safe from any number of
// goroutines.
//
//	err := algo.Map(ctx, y, "a*x + y", algo.Vars{"a": float32(2), "x": x, "y": y})
//	sum, err := algo.Sum(ctx, y)
//	err = algo.Sort(ctx, algo.Slice(prices))
//
// Expressions are OpenCL C. The first call with an expression and its types builds a kernel; later calls
// build nothing, whatever the lengths and the scalars' values. A mistake in one is a *[gocl.BuildError]
// whose lines and columns are the expression's own. An expression is code that runs on the device, so it
// must not come from someone you do not trust; pass their numbers as [Vars].
//
// A destination may be one of the inputs, and slices may overlap in any way. A buffer that is written
// and shares only some of its elements with an input is an error.
package algo
