package main

import (
	"context"
	"image"
	"math"

	"github.com/gocl/gocl/gocl"
)

//go:generate go run github.com/gocl/gocl/gocl/cmd/gocl gen photo.cl

const levels = 1024 // of the histogram

type settings struct {
	width                 int
	blur, stops, equalise float64
}

// develop sends the photo to the device once, takes it through every step there, and reads it back once.
func develop(ctx context.Context, dev *gocl.Device, photo image.Image, s settings) (*image.RGBA64, error) {
	k, err := BuildPhoto(ctx, dev)
	if err != nil {
		return nil, err
	}
	defer k.Close()

	size := photo.Bounds().Size()
	width, height := s.width, max(1, (s.width*size.Y+size.X/2)/size.X)
	spec := gocl.ImageSpec{Width: width, Height: height, Format: gocl.Format{Order: gocl.RGBA, Type: gocl.Unorm16}}
	// A kernel cannot read the image that it writes, so the steps go back and forth between two.
	a, err := gocl.NewBlankImage(dev, spec)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	b, err := gocl.NewBlankImage(dev, spec)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	original, err := gocl.NewImage(dev, photo)
	if err != nil {
		return nil, err
	}
	defer original.Close()
	darker, err := gocl.NewBuffer[uint32](dev, levels+1)
	if err != nil {
		return nil, err
	}
	defer darker.Close()

	pixels, result := gocl.Over(width, height), image.NewRGBA64(image.Rect(0, 0, width, height))
	return result, dev.Do(ctx,
		k.ResizeCall(pixels, original, a),
		k.BlurCall(pixels, a, gocl.Int2{1, 0}, float32(s.blur), b),
		k.BlurCall(pixels, b, gocl.Int2{0, 1}, float32(s.blur), a),
		k.ToneMapCall(pixels, a, float32(math.Exp2(s.stops)), b),
		k.CountCall(pixels, b, levels, darker),
		k.AccumulateCall(gocl.Task(), levels, darker),
		k.EqualiseCall(pixels, b, levels, darker, float32(s.equalise), a),
		gocl.Copy(result, a),
	)
}
