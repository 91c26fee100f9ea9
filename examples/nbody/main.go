// Nbody follows two planets around a star. `gocl gen` wrote the Body struct and the typed kernel methods in
// nbody_cl.go from nbody.cl, so a wrong argument is a compile error.
package main

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/gocl/gocl/gocl"
)

//go:generate go run github.com/gocl/gocl/gocl/cmd/gocl gen nbody.cl

func main() {
	bodies := []Body{
		{Mass: 1},
		{Mass: 1e-6, Position: gocl.Float3{1, 0, 0}, Velocity: gocl.Float3{0, 1, 0}},   // a year is 2π
		{Mass: 1e-6, Position: gocl.Float3{4, 0, 0}, Velocity: gocl.Float3{0, 0.5, 0}}, // a year is 16π
	}
	if err := simulate(context.Background(), bodies, 2*math.Pi, 500); err != nil {
		log.Fatal(err)
	}
	for _, planet := range bodies[1:] {
		x, y := float64(planet.Position[0]), float64(planet.Position[1])
		fmt.Printf("%.1f from the star, %.0f degrees from the start\n", math.Hypot(x, y), math.Acos(x/math.Hypot(x, y))*180/math.Pi)
	}
}

// simulate advances bodies by the given time. They stay on the device between steps.
func simulate(ctx context.Context, bodies []Body, time float32, steps int) error {
	dev, err := gocl.Open()
	if err != nil {
		return err
	}
	defer dev.Close()
	kernels, err := BuildNbody(ctx, dev)
	if err != nil {
		return err
	}
	defer kernels.Close()

	now, err := gocl.BufferOf(dev, bodies)
	if err != nil {
		return err
	}
	defer now.Close()
	next, err := gocl.NewBuffer[Body](dev, len(bodies))
	if err != nil {
		return err
	}
	defer next.Close()

	grid, count, dt := gocl.Over(len(bodies)), uint32(len(bodies)), time/float32(steps)
	for range steps {
		if err := dev.Do(ctx, kernels.AdvanceCall(grid, now, next, count, dt)); err != nil {
			return err
		}
		now, next = next, now
	}
	return now.Read(ctx, bodies)
}
