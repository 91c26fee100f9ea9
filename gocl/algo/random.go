package algo

import (
	"context"

	"github.com/gocl/gocl/gocl"
)

// Uniform fills dst with random numbers: floats in [0, 1), or integers over their whole range.
//
// They come from Philox4x32-10 with seed as its key, so element i depends only on the seed, i and T, and is the
// same on every device. Different seeds give independent streams. They are not fit for secrets.
func Uniform[T Number](ctx context.Context, dst Array[T], seed uint64) error {
	return perform(ctx, "Uniform", func(j *job) { j.generate(dst, seed, false) })
}

// UniformCommand is [Uniform] as a command.
func UniformCommand[T Number](dst Array[T], seed uint64) gocl.Command {
	return command("Uniform", func(j *job) { j.generate(dst, seed, false) })
}

// Normal fills dst with normally distributed numbers of mean 0 and standard deviation 1. They are made from the
// same stream as those of [Uniform] with that seed, and are also the same on every device, to the last bit.
func Normal[T Float](ctx context.Context, dst Array[T], seed uint64) error {
	return perform(ctx, "Normal", func(j *job) { j.generate(dst, seed, true) })
}

// NormalCommand is [Normal] as a command.
func NormalCommand[T Float](dst Array[T], seed uint64) gocl.Command {
	return command("Normal", func(j *job) { j.generate(dst, seed, true) })
}

const randomTile = 4096

func (j *job) generate(dst any, seed uint64, normal bool) {
	out := j.operand("dst", dst)
	if !j.start() {
		return
	}
	p := program{files: "philox uniform random", typ: out.typ, defines: define("NORMAL", normal)}
	if normal {
		p.files = "philox uniform normal random"
	}
	tile := randomTile
	if !j.shape.serial() && out.n < randomTile*4*j.shape.units { // more groups finish sooner
		tile /= 4
	}
	fill := func(out operand) { j.launch(p, "generate", tiles(out.n, tile), out.n, tile, out.out, seed) }
	if out.typ != half {
		j.write(out, out.isCompact(), fill)
		return
	}
	p.typ = half.unsigned()
	e := elements(j.scratchOf(p.typ, out.dims))
	fill(e.vars[0].operand)
	e.text = "(x >> 5) * 0x1p-11f"
	j.assign(out, e)
}
