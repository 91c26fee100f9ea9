package main

import (
	"context"
	_ "embed"
	"errors"
	"image"

	"github.com/gocl/gocl/gocl"
)

//go:embed filters.cl
var source string

// A filter changes a picture by one whole-number setting.
type filter struct {
	setting  string // its name in the query
	min, max int
	apply    func(ctx context.Context, picture image.Image, setting int) (*image.RGBA, error)
}

// kernels are built once and shared by all requests.
type kernels struct{ resize, blur, sharpen *gocl.Kernel }

func buildFilters(ctx context.Context, dev *gocl.Device) (map[string]filter, error) {
	prog, err := dev.Build(ctx, source)
	if err != nil {
		return nil, err
	}
	defer prog.Close()
	resize, resizeErr := prog.Kernel("resize")
	blur, blurErr := prog.Kernel("blur")
	sharpen, sharpenErr := prog.Kernel("sharpen")
	k := kernels{resize, blur, sharpen}
	// A deadline does not stop a running kernel, so these ranges are what bounds a request's time on the device.
	return map[string]filter{
		"resize":  {"width", 1, maxSide, k.resized},
		"blur":    {"radius", 1, 50, k.blurred},
		"sharpen": {"percent", 1, 1000, k.sharpened},
	}, errors.Join(resizeErr, blurErr, sharpenErr)
}

func (k kernels) resized(ctx context.Context, picture image.Image, width int) (*image.RGBA, error) {
	size := picture.Bounds().Size()
	height := max(1, (width*size.Y+size.X/2)/size.X)
	if err := checkSize("the result", width, height); err != nil {
		return nil, err
	}
	return render(ctx, k.resize, image.Pt(width, height), picture)
}

func (k kernels) blurred(ctx context.Context, picture image.Image, radius int) (*image.RGBA, error) {
	size := picture.Bounds().Size()
	across, err := render(ctx, k.blur, size, picture, gocl.Int2{1, 0}, radius)
	if err != nil {
		return nil, err
	}
	return render(ctx, k.blur, size, across, gocl.Int2{0, 1}, radius)
}

func (k kernels) sharpened(ctx context.Context, picture image.Image, percent int) (*image.RGBA, error) {
	return render(ctx, k.sharpen, picture.Bounds().Size(), picture, percent)
}

// render runs a kernel whose last parameter is a new image, with a work-item for each of its pixels.
func render(ctx context.Context, kernel *gocl.Kernel, size image.Point, args ...any) (*image.RGBA, error) {
	target := image.NewRGBA(image.Rectangle{Max: size})
	return target, kernel.Run(ctx, gocl.Over(size.X, size.Y), append(args, target)...)
}
