package gocl_test

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func TestDeviceImagesChainKernels(t *testing.T) {
	d, in := device(t), noise(image.Rect(3, 4, 403, 304))
	a, b, k := must(gocl.NewImage(d, in)), must(gocl.NewBlankImage(d, gocl.ImageSpec{Width: 400, Height: 300})), kernel(t, pictures, "mirror")
	mustDo(t, d.Do(ctx, k.Call(gocl.Over(400, 300), a, b), gocl.Fill(a, gocl.Float4{}), k.Call(gocl.Over(400, 300), b, a)))
	wantPixels(t, must(a.RGBA(ctx)), in.Rect, in.RGBAAt)
	mustDo(t, b.Close())
	fresh := must(gocl.NewBlankImage(d, a.Spec())) // b's block, from the pool
	wantSame(t, must(fresh.RGBA(ctx)).Pix, make([]byte, len(in.Pix)))
}

func TestEveryShapeOfImage(t *testing.T) {
	const source = `
		kernel void sum(image1d_t a, image1d_array_t b, image2d_t c, image2d_array_t d, image3d_t e, global float4* out) {
			*out = read_imagef(a, 2) + read_imagef(b, (int2)(2, 1)) + read_imagef(c, (int2)(2, 1))
				+ read_imagef(d, (int4)(2, 1, 1, 0)) + read_imagef(e, (int4)(2, 1, 1, 0));
		}`
	d, format := device(t), gocl.Format{Type: gocl.SingleFloat}
	var images []any
	for _, spec := range []gocl.ImageSpec{
		{Shape: gocl.Image1D, Width: 3}, {Shape: gocl.Image1DArray, Width: 3, Height: 2}, {Width: 3, Height: 2},
		{Shape: gocl.Image2DArray, Width: 3, Height: 2, Depth: 2}, {Shape: gocl.Image3D, Width: 3, Height: 2, Depth: 2},
	} {
		spec.Format = format
		m := must(gocl.NewBlankImage(d, spec))
		spec = m.Spec()
		pixels := tabulate(spec.Width*spec.Height*spec.Depth, func(i int) gocl.Float4 { return gocl.Float4{float32(i), 1} })
		back := slices.Clone(pixels)
		mustDo(t, m.Read(ctx, back))
		wantSame(t, back, make([]gocl.Float4, len(back)))
		mustDo(t, d.Do(ctx, gocl.Copy(m, pixels), gocl.Copy(back, m)))
		wantSame(t, back, pixels)
		images = append(images, m)
	}
	out := make([]float32, 4)
	mustDo(t, kernel(t, source, "sum").Run(ctx, gocl.Task(), append(images, out)...))
	wantSame(t, out, []float32{2 + 5 + 5 + 11 + 11, 5, 0, 0})
	slices.Reverse(images)
	wantError(t, kernel(t, source, "sum").Run(ctx, gocl.Task(), append(images, out)...), "(a image1d_t)", "got an image3d_t")
}

func TestFormatsAndSamplers(t *testing.T) {
	const source = `kernel void peek(image2d_t m, sampler_t s, float2 at, global float4* out) { *out = read_imagef(m, s, at); }`
	d, k, out := device(t), kernel(t, source, "peek"), make([]float32, 4)
	for channel, pixels := range map[gocl.ChannelType]any{
		gocl.Unorm8:      []uint8{0, 0, 0, 0, 255, 0, 0, 0},
		gocl.Unorm16:     []uint16{0, 0, 0, 0, 65535, 0, 0, 0},
		gocl.HalfFloat:   []gocl.Half{4: gocl.HalfOf(1), 7: 0},
		gocl.SingleFloat: []float32{4: 1, 7: 0},
	} {
		format := gocl.Format{Order: gocl.RGBA, Type: channel}
		m, err := gocl.NewBlankImage(d, gocl.ImageSpec{Format: format, Width: 2, Height: 1})
		if !slices.Contains(must(d.ImageFormats()), format) {
			wantKind(t, err, gocl.ErrUnsupported)
			continue
		}
		mustDo(t, must(m, err).Write(ctx, pixels))
		for _, c := range []struct {
			sampler gocl.Sampler
			x, want float32
		}{
			{gocl.Sampler{}, 9, 1}, {gocl.Sampler{Address: gocl.Clamp}, 9, 0}, {gocl.Sampler{Linear: true}, 1, 0.5},
			{gocl.Sampler{Normalized: true, Address: gocl.Repeat}, 1.75, 1}, {gocl.Sampler{Normalized: true, Address: gocl.MirroredRepeat}, 1.75, 0},
		} {
			mustDo(t, k.Run(ctx, gocl.Task(), m, c.sampler, gocl.Float2{c.x, 0.5}, out))
			if diff := out[0] - c.want; diff*diff > 1e-4 {
				t.Errorf("%v with %+v at %v gave %v, want %v", format, c.sampler, c.x, out[0], c.want)
			}
		}
		wantError(t, k.Run(ctx, gocl.Task(), m, gocl.Sampler{Address: gocl.Repeat}, gocl.Float2{}, out), "needs normalised coordinates")
		wantError(t, m.Write(ctx, make([]int32, 8)), "int32 does not match the image's channels")
	}
	err := errorOf(gocl.NewBlankImage(d, gocl.ImageSpec{Format: gocl.Format{Order: gocl.RGB}, Width: 1, Height: 1}))
	wantKind(t, err, gocl.ErrUnsupported)
	wantError(t, err, "RGB Unorm8")
}

func TestImageRegionsAndBuffers(t *testing.T) {
	d, in := device(t), noise(image.Rect(0, 0, 8, 6))
	m, b := must(gocl.NewImage(d, in)), must(gocl.NewBuffer[gocl.Uchar4](d, 20))
	region := func(x, y int) gocl.Box { return gocl.Box{Of: m, Origin: [3]int{x, y}, Size: [3]int{3, 2}} }
	rows := gocl.Box{Of: b, Origin: [3]int{1, 1}, Size: [3]int{3, 2}, Row: 5}
	mustDo(t, d.Do(ctx,
		gocl.Copy(rows, region(0, 0)), gocl.Copy(region(5, 4), rows),
		gocl.Copy(region(1, 0), region(0, 0)), gocl.Fill(region(0, 4), [4]float64{1, 0, 0, 1})))
	wantPixels(t, must(m.RGBA(ctx)), in.Rect, func(x, y int) color.RGBA {
		switch {
		case x >= 5 && y >= 4:
			return in.RGBAAt(x-5, y-4)
		case x < 3 && y >= 4:
			return color.RGBA{R: 255, A: 255}
		case x >= 1 && x < 4 && y < 2:
			return in.RGBAAt(x-1, y)
		}
		return in.RGBAAt(x, y)
	})
	wantError(t, d.Do(ctx, gocl.Copy(rows, region(6, 0))), "reaches 9 in dimension 0 of an image that has 8")
	wantError(t, m.Read(ctx, image.NewCMYK(in.Rect)), "can only be an RGBA, NRGBA, Gray or Alpha")
	wantError(t, errorOf(gocl.NewImage(d, nil)), "nil")
	wantError(t, errorOf(gocl.NewImage(d, image.White)), "allows 1 to")
}

func TestIntegerFunctionsSeeAGoImagesBytes(t *testing.T) {
	const source = `
		#define READ(sign, image, at) read_image##sign(image, at)
		constant sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE;
		uint4 fetch(read_only image2d_t image, int2 at) { return read_imageui(image, nearest, at); }
		kernel void copy(read_only image2d_t in, write_only image2d_t out) {
			int2 at = {get_global_id(0), 0};
			write_imageui(out, (int2){at.x, 0}, (uint4)(fetch(in, at).xy, as_uint2(READ(i, in, at).zw)));
		}`
	in := image.NewRGBA(image.Rect(0, 0, 256, 1))
	in.Pix = tabulate(len(in.Pix), func(i int) byte { return byte(i/4 + i%4) })
	out, err := gocl.ExecuteImage(source, "copy", gocl.Best, gocl.Best, in)
	if err != nil && device(t).Info().PlatformName == "rusticl" { // Mesa 22.3 cannot tell an image's format
		wantError(t, err, "read_imageui and its kin cannot use its bytes")
		return
	}
	wantSame(t, must(out, err).Pix, in.Pix)
	old := strings.Replace(source, "READ(i, in, at)", "read_imagei(in, nearest, at)", 1)
	k, err := device(t).BuildKernel(ctx, old, "copy", gocl.Flags("-cl-std=CL1.1"))
	if err != nil && strings.Contains(err.Error(), "'_cl_read_imageui'") { // PoCL 7 has no images in OpenCL C 1.1
		return
	}
	clear(out.Pix)
	if err := must(k, err).Run(ctx, gocl.Over(256), in, out); err != nil { // NVIDIA's 1.1 lacks what that takes
		wantError(t, err, "read_imageui and its kin cannot use its bytes")
		return
	}
	wantSame(t, out.Pix, in.Pix)
}

func TestAnImageOfOneRowCanBeOfAnyType(t *testing.T) {
	const source = `kernel void copy(read_only image2d_t in, write_only image2d_t out) {
		write_imagef(out, (int2)(get_global_id(0), 0), read_imagef(in, (int2)(get_global_id(0), 0)));
	}`
	in := &image.Alpha{Pix: []byte{1, 2}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)}
	wantSame(t, must(gocl.ExecuteImage(source, "copy", gocl.Best, gocl.Best, in)).Pix, []byte{1, 1, 1, 1, 2, 2, 2, 2})
}
