package gocl

import (
	"fmt"
	"image"
	"slices"

	"github.com/gocl/gocl/cshim"
)

// SplitImage gives each shard its own rows of a Go image, as a sub-image, to read or to write. The image has
// the same number of rows for each row of the grid. One that is written costs a copy on the host, as with [Split].
func SplitImage(img image.Image) ShardArg { return ShardArg{image: img} }

type croppable interface {
	SubImage(image.Rectangle) image.Image
}

func sortSplitImage(img image.Image, param Param, rows int) (sorted any, covers []byte, fault string) {
	p, fault := pictureOf(img)
	if fault != "" || p.Height == 0 || param.Kind != ImageParam || p.IsCopy && !param.ReadOnly {
		return img, nil, "" // for Run to judge
	} else if rows == 0 || p.Height%rows != 0 {
		return nil, nil, fmt.Sprintf("the image's %d rows do not divide into the grid's %d", p.Height, rows)
	}
	split := Split(p.Pixels)
	if split.image = p.holder; param.ReadOnly {
		split.slice.access = cshim.In
	}
	return split, p.Pixels, ""
}

// imagePart gives a shard's sub-image, and adds to parts the pixels that a failure would have to put back.
func (a ShardArg) imagePart(shard rowSpan, rows int, parts []shardPart) (image.Image, []shardPart) {
	r := a.image.Bounds()
	perRow := r.Dy() / rows
	r.Min.Y += shard.start * perRow
	r.Max.Y = r.Min.Y + shard.length*perRow
	own := a.image.(croppable).SubImage(r)
	if a.slice.access == cshim.In {
		return own, parts
	}
	p, fault := pictureOf(own)
	if fault != "" || p.Stride == p.rowBytes {
		return own, append(parts, newShardPart(cshim.InOut, p.Pixels))
	}
	for row := range slices.Chunk(p.Pixels, p.Stride) { // what lies between them is not the image's
		parts = append(parts, newShardPart(cshim.InOut, row[:p.rowBytes]))
	}
	return own, parts
}

// keepStraightAlpha has the shared images go with each launch if an output's alpha is straight, since a copy
// on the device would be premultiplied.
func keepStraightAlpha(sorted []any) {
	if !slices.ContainsFunc(sorted, func(arg any) bool {
		split, ok := arg.(ShardArg)
		return ok && split.image != nil && split.slice.access != cshim.In && hasStraightAlpha(split.image)
	}) {
		return
	}
	for i, arg := range sorted {
		shared, _ := arg.(sharedArg)
		if img, ok := shared.value.(image.Image); ok {
			sorted[i] = img
		}
	}
}
