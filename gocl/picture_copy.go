package gocl

import (
	"context"
	"image"
	"image/draw"
	"slices"

	"github.com/gocl/gocl/cshim"
	"github.com/gocl/gocl/gocl/internal/private"
)

// An imageCopy stands in for an image of a type that the engine does not know, and holds all of its colour model.
type imageCopy struct{ draw.Image }

func blankCopy(img image.Image) imageCopy {
	switch r, deep, straight := img.Bounds(), hasDeepColours(img), hasStraightAlpha(img); {
	case deep && straight:
		return imageCopy{image.NewNRGBA64(r)}
	case deep:
		return imageCopy{image.NewRGBA64(r)}
	case straight:
		return imageCopy{image.NewNRGBA(r)}
	default:
		return imageCopy{image.NewRGBA(r)}
	}
}

func (c imageCopy) draw(img image.Image) {
	r := c.Bounds()
	if rgba, ok := c.Image.(*image.RGBA); ok {
		draw.Draw(rgba, r, img, r.Min, draw.Src)
		return
	}
	// Draw would premultiply on the way.
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c.Set(x, y, img.At(x, y))
		}
	}
}

// imageToCopy gives the image that an argument is, or is a box of, if that needs a copy.
func imageToCopy(arg any) image.Image {
	switch v := arg.(type) {
	case Box:
		return imageToCopy(v.Of)
	case image.Image:
		if p, _ := describeImage(v); p.needsCopy() {
			return v
		}
	}
	return nil
}

func hasImageToCopy(args []any) bool {
	return slices.ContainsFunc(args, func(arg any) bool { return imageToCopy(arg) != nil })
}

// copyingInTurn has the command's images copied only once the commands before it are done, as those may write them.
func copyingInTurn(plain Command) Command {
	return Command{plan: func(context.Context, *Device, *private.Sequence) ([]Command, error) {
		// Migrating nothing holds the command's place. A marker would wait for more in an out-of-order queue.
		steps, last := []Command{{kind: cshim.ToDevice}}, plain
		last.args = slices.Clone(plain.args)
		for i, arg := range plain.args {
			img := imageToCopy(arg)
			if img == nil {
				continue
			}
			copied := blankCopy(img)
			last.args[i] = copied
			if box, ok := arg.(Box); ok {
				box.Of = copied
				last.args[i] = box
			}
			steps = append(steps, Command{onHost: func() error {
				copied.draw(img)
				return nil
			}})
		}
		return append(steps, last), nil
	}}
}
