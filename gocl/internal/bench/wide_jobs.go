package main

import (
	_ "embed"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

//go:embed wide.cl
var wideSource string

// A job is one launch, described so that every route can make it.
type job struct {
	items, group []int
	inputs       []operand
	scalars      []int // follow the inputs
	result       operand
	accumulates  bool // the kernel adds to its result, which must start as zeros
}

// An operand is a slice or an image, with what each route needs of its type.
type operand struct {
	value   any
	out     any // value, marked as only written
	bytes   []byte
	upload  func(*bench) any
	execute func(kernel string, args []any) []byte // gives a result of this type
}

func sliceOperand[T any](s []T) operand {
	return operand{
		value: s, out: gocl.Out(s), bytes: plain.Bytes(s),
		upload: func(b *bench) any { return keep(b, must(gocl.BufferOf(b.device, s))) },
		execute: func(kernel string, args []any) []byte {
			return plain.Bytes(must(gocl.ExecuteAs[T](wideSource, kernel, gocl.Best, gocl.Best, args...)))
		},
	}
}

func imageOperand(img *image.RGBA) operand {
	return operand{
		value: img, out: img, bytes: img.Pix,
		upload: func(b *bench) any { return keep(b, must(gocl.NewImage(b.device, img))) },
		execute: func(kernel string, args []any) []byte {
			return must(gocl.ExecuteImage(wideSource, kernel, gocl.Best, gocl.Best, args...)).Pix
		},
	}
}

// inPlain makes an image like o, or a buffer of size bytes.
func (o operand) inPlain(b *bench, size int) *plain.Memory {
	if img, ok := o.value.(*image.RGBA); ok {
		return b.plain.NewImage(img.Rect.Dx(), img.Rect.Dy())
	}
	return b.plain.NewBuffer(size)
}

func wholeNumber() float32 { return float32(1 + rand.IntN(255)) }

func wholeNumbers(n int) operand { return sliceOperand(randomSlice(n, wholeNumber)) }

// floatJob has one float of result for each work-item.
func floatJob(items []int, scalars []int, inputs ...operand) job {
	return job{items: items, inputs: inputs, scalars: scalars, result: sliceOperand(make([]float32, product(items)))}
}

// rectangle has at most n cells and an odd width.
func rectangle(n int) (width, height int) {
	width = int(math.Sqrt(float64(n))) | 1
	return width, max(n/width, 1)
}

// wideJobs makes, for each kernel of wide.cl, a job on about 4n bytes.
var wideJobs = map[string]func(n int) job{
	"square": func(n int) job { return floatJob([]int{n}, nil, wholeNumbers(n)) },
	"stencil": func(n int) job {
		width, height := rectangle(n)
		return floatJob([]int{width, height}, []int{width, height}, wholeNumbers(width*height))
	},
	"matrix_product": func(n int) job {
		width, height := rectangle(n)
		inner := min(width, 24) // bounded, so that time grows as n does
		return floatJob([]int{width, height}, []int{inner}, wholeNumbers(height*inner), wholeNumbers(inner*width))
	},
	"histogram": func(n int) job {
		bins := min(n, 256)
		return job{[]int{n}, nil, []operand{wholeNumbers(n)}, []int{bins}, sliceOperand(make([]uint32, bins)), true}
	},
	"reduction": func(n int) job {
		groups := (n + 63) / 64
		return job{[]int{64 * groups}, []int{64}, []operand{wholeNumbers(n)}, []int{n}, sliceOperand(make([]float32, groups)), false}
	},
	"blur": func(n int) job {
		width, height := rectangle(n)
		in := randomRGBA(width, height)
		return job{items: []int{width, height}, inputs: []operand{imageOperand(in)}, result: imageOperand(image.NewRGBA(in.Rect))}
	},
	"structs": func(n int) job {
		type particle struct{ Mass, Vx, Vy float32 }
		particles := randomSlice(max(n/3, 1), func() particle { return particle{2, wholeNumber(), wholeNumber()} })
		return floatJob([]int{len(particles)}, nil, sliceOperand(particles))
	},
	"grid_3d": func(n int) job {
		depth := int(math.Cbrt(float64(n)))
		width, height := rectangle(n / depth)
		return floatJob([]int{width, height, depth}, []int{width, height}, wholeNumbers(width*height*depth))
	},
}

func (j job) grid() gocl.Grid {
	return either(j.group != nil, gocl.Over(j.items...).Group(j.group...), gocl.Over(j.items...))
}

// args lists the inputs, each as place gives it, then the scalars, then last.
func (j job) args(place func(operand) any, last any) []any {
	return slices.Concat(mapped(j.inputs, place), mapped(j.scalars, func(n int) any { return n }), []any{last})
}
