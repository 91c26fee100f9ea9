package main

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/algo"
)

const (
	stepsPerTest = 50 // even, so that the result is always in the first buffer
	testsPerWait = 20
)

// solve relaxes a square plate, whose edges keep their temperatures, until no step changes it by more than tolerance.
// It returns the number of steps, which is at most about limit.
//
// The device tests for convergence itself, and from then on the steps change nothing. So the host hands over a
// thousand steps at a time, and never waits for a test.
func solve(ctx context.Context, dev *gocl.Device, plate []float32, side int, tolerance float32, limit int) (int, error) {
	a, errA := gocl.BufferOf(dev, plate)
	b, errB := gocl.BufferOf(dev, plate)
	change, errChange := gocl.BufferOf(dev, []float32{2 * tolerance})
	steps, errSteps := gocl.NewBuffer[int64](dev, 1)
	for _, buffer := range []interface{ Close() error }{a, b, change, steps} {
		defer buffer.Close()
	}
	if err := errors.Join(errA, errB, errChange, errSteps); err != nil {
		return 0, err
	}

	// inner is the plate without its edges, moved by some rows and columns.
	inner := func(of *gocl.Buffer[float32], down, right int) algo.Tensor[float32] {
		return algo.Shape(of, side, side).Range(0, 1+down, side-1+down).Range(1, 1+right, side-1+right)
	}
	// An array of one element is broadcast like a scalar, so the steps see the last test's result.
	going := func(vars algo.Vars) algo.Vars {
		maps.Copy(vars, algo.Vars{"change": change, "tolerance": tolerance})
		return vars
	}
	step := func(to, from *gocl.Buffer[float32]) gocl.Command {
		return algo.MapCommand(inner(to, 0, 0), "change > tolerance ? (n + s + w + e) / 4 : own", going(algo.Vars{
			"n": inner(from, -1, 0), "s": inner(from, 1, 0), "w": inner(from, 0, -1), "e": inner(from, 0, 1), "own": inner(from, 0, 0)}))
	}
	round := append(slices.Repeat([]gocl.Command{step(b, a), step(a, b)}, stepsPerTest/2),
		algo.MapCommand(steps, "change > tolerance ? steps + more : steps", going(algo.Vars{"steps": steps, "more": stepsPerTest})),
		algo.MapReduceCommand(change, algo.Greatest, "abs(a - b)", algo.Vars{"a": a, "b": b}))

	taken := []int64{0}
	batch := append(slices.Repeat(round, testsPerWait), gocl.Copy(taken, steps))
	for given := 0; given < limit && int(taken[0]) == given; given += stepsPerTest * testsPerWait {
		if err := dev.Do(ctx, batch...); err != nil {
			return 0, err
		}
	}
	return int(taken[0]), a.Read(ctx, plate)
}
