package gocl_test

import (
	"image"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func TestTheWrongImageFunctionIsRefused(t *testing.T) {
	const source = `
		uint fetch(int x, read_only image2d_t image) { return read_imageui(image, (int2)(x, 0)).x; }
		kernel void reals(read_only image2d_t in, global int* out) { *out = read_imagef(in, (int2)(0)).x; }
		kernel void naturals(read_only image2d_t in, global int* out) { *out = fetch(get_image_width(in) - 1, in); }
		kernel void integers(write_only image2d_t to, global int* out) { write_imagei(to, (int2)(0), (int4)(*out)); }
		kernel void either(read_only image2d_t in, global int* out) {
			*out = *out ? read_imagef(in, (int2)(0)).x : fetch(0, in);
		}`
	d := device(t)
	for _, c := range []struct {
		kernel  string
		channel gocl.ChannelType
		want    string
	}{
		{"reals", gocl.Unsigned8, "calls read_imagef on it, but its channels of uchar need read_imageui"},
		{"reals", gocl.Signed32, "need read_imagei"},
		{"naturals", gocl.SingleFloat, "calls read_imageui on it, but its channels of float need read_imagef"},
		{"naturals", gocl.Unorm16, "normalised channels of ushort need read_imagef"},
		{"integers", gocl.Unsigned16, "calls write_imagei on it, but its channels of ushort need write_imageui"},
		{"reals", gocl.HalfFloat, ""}, {"naturals", gocl.Unsigned16, ""}, {"integers", gocl.Signed8, ""}, {"either", gocl.Unsigned8, ""},
	} {
		m := must(gocl.NewBlankImage(d, gocl.ImageSpec{Format: gocl.Format{Type: c.channel}, Width: 1, Height: 1}))
		if err := kernel(t, source, c.kernel).Run(ctx, gocl.Task(), m, []int32{0}); c.want == "" {
			mustDo(t, err)
		} else {
			wantError(t, err, "argument 1", c.want)
		}
	}
	if d.Info().PlatformName == "rusticl" { // Mesa 22.3 refuses all Go images here
		return
	}
	deep, out := &image.Gray16{Pix: []byte{0x12, 0xff}, Stride: 2, Rect: image.Rect(0, 0, 1, 1)}, []int32{0}
	wantError(t, kernel(t, source, "naturals").Run(ctx, gocl.Task(), deep, out), "need read_imagef")
	wantError(t, kernel(t, source, "integers").Run(ctx, gocl.Task(), deep, out), "need write_imagef")
	// Where gocl cannot tell, a kernel that expects a byte still gets one.
	mustDo(t, kernel(t, source, "either").Run(ctx, gocl.Task(), deep, out))
	wantSame(t, out, []int32{0x12})
}
