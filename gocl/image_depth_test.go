package gocl_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/gocl/gocl/gocl"
)

const depthKernels = `
#define AT (int2)(get_global_id(0), get_global_id(1))
kernel void copy(read_only image2d_t in, write_only image2d_t out) { write_imagef(out, AT, read_imagef(in, AT)); }
kernel void shifted(read_only image2d_t in, int top, write_only image2d_t out) {
  write_imagef(out, AT, read_imagef(in, AT + (int2)(0, top)));
}
kernel void halves(write_only image2d_t even, write_only image2d_t odd) {
  if (AT.x % 2) write_imagef(odd, AT, (float4)(1)); else write_imagef(even, AT, (float4)(0));
}
kernel void ramp(write_only image2d_t out) { write_imagef(out, AT, (float4)(0.2f, 0.4f, 0.6f, 0.8f)); }`

var writableTypes = []string{"Gray", "Gray16", "Alpha", "Alpha16", "RGBA", "RGBA64", "NRGBA", "NRGBA64"}

func field(img image.Image, name string) reflect.Value {
	return reflect.ValueOf(img).Elem().FieldByName(name)
}

func pixOf(img image.Image) []byte { return field(img, "Pix").Bytes() }

// A sheet is noise of one type, with an odd stride at an odd address, and a part that lies inside it.
type sheet struct{ whole, part draw.Image }

func newSheet(seed uint64, kind string, size image.Point) sheet {
	whole := noisyImages(rand.New(rand.NewPCG(0, 0)), image.Rect(0, 0, 1, 1))[kind]
	r := image.Rectangle{Max: size}.Sub(image.Pt(5, 2))
	stride := r.Inset(-2).Dx()*len(pixOf(whole)) + 1
	pix := make([]byte, 1+stride*r.Inset(-2).Dy())[1:]
	scramble(rand.New(rand.NewPCG(seed, 1)), pix)
	field(whole, "Pix").SetBytes(pix)
	field(whole, "Stride").SetInt(int64(stride))
	field(whole, "Rect").Set(reflect.ValueOf(r.Inset(-2)))
	return sheet{whole.(draw.Image), whole.SubImage(r).(draw.Image)}
}

// paint is draw.Draw with draw.Src, except that it keeps straight colours as they are.
func paint(dst draw.Image, r image.Rectangle, src image.Image) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			dst.Set(x, y, src.At(x, y))
		}
	}
}

func wantSheet(t *testing.T, name string, got, want sheet) {
	t.Helper()
	if !bytes.Equal(pixOf(got.whole), pixOf(want.whole)) {
		t.Log(name)
		wantSame(t, pixOf(got.whole), pixOf(want.whole))
	}
}

// The larger size takes several threads, several runs in a row, and a GPU's staging ring.
var sheetSizes = []image.Point{{32, 5}, {544, 130}}

func TestAnIdentityKernelReturnsEveryByte(t *testing.T) {
	cancellable, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, path := range imagePaths(t) {
		k, queue := kernelOn(t, path.Device, depthKernels, "copy"), must(path.NewQueue())
		for _, size := range sheetSizes {
			grid := gocl.Over(size.X, size.Y-1).Group(32, 1) // the last row keeps what it held
			for _, kind := range writableTypes {
				in, want := newSheet(1, kind, size), newSheet(2, kind, size)
				written := in.part.Bounds()
				written.Max.Y--
				paint(want.part, written, in.part)
				for way, run := range map[string]func(out image.Image) error{
					"Run":   func(out image.Image) error { return k.Run(ctx, grid, in.part, out) },
					"Do":    func(out image.Image) error { return path.Do(cancellable, k.Call(grid, in.part, out)) },
					"Queue": func(out image.Image) error { return queue.Submit(k.Call(grid, in.part, out)).Wait(ctx) },
					"a wrapper": func(out image.Image) error {
						return k.Run(ctx, grid, struct{ image.Image }{in.part}, out)
					},
				} {
					got := newSheet(2, kind, size)
					mustDo(t, run(got.part))
					wantSheet(t, fmt.Sprint(kind, size, way), got, want)
				}
				mustDo(t, k.Run(ctx, grid, in.part, in.part))
				wantSheet(t, "in place", in, newSheet(1, kind, size))
			}
		}
	}
}

func TestGreyTakesXAndAlphaTakesW(t *testing.T) {
	r := image.Rect(0, 0, 1, 1)
	for out, want := range map[image.Image][]byte{
		image.NewGray(r): {0x33}, image.NewGray16(r): {0x33, 0x33}, image.NewAlpha(r): {0xcc}, image.NewAlpha16(r): {0xcc, 0xcc},
	} {
		mustDo(t, kernel(t, depthKernels, "ramp").Run(ctx, gocl.Over(1, 1), out))
		wantSame(t, pixOf(out), want)
	}
}

func TestImagesArriveWithTheOutputsAlpha(t *testing.T) {
	r, k := image.Rect(-3, 2, 29, 9), kernel(t, depthKernels, "copy")
	all := noisyImages(rand.New(rand.NewPCG(9, 9)), r)
	paint(all["RGBA"].(draw.Image), r, all["NRGBA"]) // noise is not premultiplied
	paint(all["RGBA64"].(draw.Image), r, all["NRGBA64"])
	for name, in := range all {
		pairs := [][2]draw.Image{{image.NewRGBA(r), image.NewRGBA(r)}, {image.NewNRGBA(r), image.NewNRGBA(r)}}
		if slices.Contains([]string{"Gray16", "Alpha16", "RGBA64", "NRGBA64"}, name) {
			pairs = [][2]draw.Image{{image.NewRGBA64(r), image.NewRGBA64(r)}, {image.NewNRGBA64(r), image.NewNRGBA64(r)}}
		}
		for _, pair := range pairs {
			paint(pair[1], r, in)
			mustDo(t, k.Run(ctx, gocl.Over(32, 7).Group(32, 1), in, pair[0]))
			wantSheet(t, fmt.Sprintf("%s to %T", name, pair[0]), sheet{whole: pair[0]}, sheet{whole: pair[1]})
		}
	}
}

func TestAStraightOutputIsConvertedBesidePremultipliedImages(t *testing.T) {
	for _, path := range imagePaths(t) {
		for _, size := range sheetSizes {
			for kind, held := range map[string]func(image.Rectangle) draw.Image{
				"NRGBA":   func(r image.Rectangle) draw.Image { return image.NewRGBA(r) },
				"NRGBA64": func(r image.Rectangle) draw.Image { return image.NewRGBA64(r) },
			} {
				in, got, want := newSheet(1, kind, size), newSheet(2, kind, size), newSheet(2, kind, size)
				written, premultiplied := in.part.Bounds(), held(in.part.Bounds())
				draw.Draw(in.part, image.Rect(-5, 0, 600, 1), image.NewUniform(color.RGBA{1, 2, 3, 255}), image.Point{}, draw.Src) // an opaque row
				written.Max.Y--                                                                                                    // the last row keeps what it held, which premultiplying would round
				paint(premultiplied, written, in.part)
				for y := written.Min.Y; y < written.Max.Y; y++ {
					for x := written.Min.X; x < written.Max.X; x++ {
						if c := premultiplied.At(x, y); c != premultiplied.ColorModel().Convert(want.part.At(x, y)) {
							want.part.Set(x, y, c)
						}
					}
				}
				grid := gocl.Over(size.X, size.Y-1).Group(32, 1)
				mustDo(t, kernelOn(t, path.Device, depthKernels, "copy").Run(ctx, grid, must(gocl.NewImage(path.Device, in.part)), got.part))
				wantSheet(t, fmt.Sprint(kind, size), got, want)
			}
		}
	}
	r := image.Rect(0, 0, 2, 1)
	even, odd := &image.NRGBA{Pix: []byte{9, 9, 9, 9, 200, 100, 50, 2}, Stride: 8, Rect: r}, image.NewRGBA64(r)
	mustDo(t, kernel(t, depthKernels, "halves").Run(ctx, gocl.Over(2, 1), even, odd))
	wantSame(t, append(even.Pix, odd.Pix[15]), []byte{0, 0, 0, 0, 200, 100, 50, 2, 255})
}

func TestExecuteImageRoundsSixteenBits(t *testing.T) {
	in := &image.Gray16{Pix: []byte{0x00, 0xf0, 0xff, 0x10}, Stride: 4, Rect: image.Rect(0, 0, 2, 1)}
	wantSame(t, must(gocl.ExecuteImage(depthKernels, "copy", gocl.Best, gocl.Best, in)).Pix, []byte{1, 1, 1, 255, 254, 254, 254, 255})
}

func TestOverlappingOutputsKeepEachOthersPixels(t *testing.T) {
	for _, kind := range writableTypes {
		got, want := newSheet(3, kind, image.Pt(32, 2)), newSheet(3, kind, image.Pt(32, 2))
		r := want.part.Bounds()
		for i := range 64 {
			want.part.Set(r.Min.X+i%32, r.Min.Y+i/32, []color.Color{color.Transparent, color.White}[i%2])
		}
		mustDo(t, kernel(t, depthKernels, "halves").Run(ctx, gocl.Over(32, 2).Group(32, 1), got.part, got.part))
		wantSheet(t, kind, got, want)
	}
}

func TestDeviceImagesTakeAndGiveGoImages(t *testing.T) {
	d := device(t)
	for _, size := range sheetSizes {
		for _, kind := range writableTypes {
			in := newSheet(4, kind, size)
			r, bytesPerPixel := in.part.Bounds(), int(field(in.part, "Stride").Int())/(size.X+4)
			whole := gocl.Unorm8
			formats := []gocl.Format{{Type: gocl.Unorm16}, {Type: gocl.SingleFloat}, {Type: gocl.Unsigned16}}
			if bytesPerPixel == 1 || bytesPerPixel == 4 {
				formats = append(formats[:2], gocl.Format{Type: whole}, gocl.Format{Type: gocl.HalfFloat}, gocl.Format{Type: gocl.Unsigned8})
			}
			for _, format := range formats {
				// Straight colours pass through premultiplied ones of the device's depth.
				var held image.Image = in.part
				if isNarrow := format.Type == whole || format.Type == gocl.Unsigned8; kind[0] == 'N' {
					if format.Type == gocl.HalfFloat {
						continue
					} else if held = image.NewRGBA64(r); isNarrow {
						held = image.NewRGBA(r)
					}
					paint(held.(draw.Image), r, in.part)
				}
				want := newSheet(5, kind, size)
				paint(want.part, r, held)
				orders := []gocl.ChannelOrder{gocl.RGBA, gocl.R}
				for _, format.Order = range orders[:2-bytesPerPixel/4+bytesPerPixel/8] {
					m, got := must(gocl.NewBlankImage(d, gocl.ImageSpec{Format: format, Width: size.X, Height: size.Y})), newSheet(5, kind, size)
					mustDo(t, m.Write(ctx, in.part))
					mustDo(t, m.Read(ctx, got.part))
					mustDo(t, m.Close())
					wantSheet(t, fmt.Sprint(kind, size, format), got, want)
				}
			}
		}
	}
}

func TestSixteenBitsReachTheDeviceInItsOwnOrder(t *testing.T) {
	d, in := device(t), &image.RGBA64{Pix: []byte{1, 2, 3, 4, 5, 6, 0xff, 0xff}, Stride: 8, Rect: image.Rect(0, 0, 1, 1)}
	m, buffer, samples := must(gocl.NewImage(d, in)), must(gocl.NewBuffer[uint16](d, 4)), make([]uint16, 4)
	mustDo(t, d.Do(ctx, gocl.Copy(samples, m), gocl.Copy(buffer, in)))
	wantSame(t, samples, []uint16{0x0102, 0x0304, 0x0506, 0xffff})
	wantSame(t, contents(t, buffer), samples)
	wantError(t, m.Write(ctx, in.Pix), "pass the image itself")
	wantError(t, m.Read(ctx, in.Pix), "pass the image itself")
	for _, format := range []gocl.Format{{Order: gocl.R, Type: gocl.Unorm16}, {Type: gocl.Unsigned8}, {Type: gocl.Signed16}} {
		wantError(t, must(gocl.NewBlankImage(d, gocl.ImageSpec{Format: format, Width: 1, Height: 1})).Write(ctx, in), "formats differ")
	}
}

func TestEncodedImagesWidenToSixteenBits(t *testing.T) {
	r := image.Rect(-601, -1, 500, 3)
	m := must(gocl.NewBlankImage(device(t), gocl.ImageSpec{Format: gocl.Format{Type: gocl.Unorm16}, Width: r.Dx(), Height: r.Dy()}))
	for name, in := range noisyImages(rand.New(rand.NewPCG(10, 10)), r) {
		got := image.NewRGBA(r)
		mustDo(t, device(t).Do(ctx, gocl.Copy(m, in), gocl.Copy(got, m)))
		checkSameImage(t, name, got, cloneRGBA(in))
	}
}

func TestGroupsWriteSplitImages(t *testing.T) {
	size, devices := image.Pt(32, 300), []*gocl.Device{device(t), device(t)}
	grid := gocl.Over(size.X, size.Y).Group(32, 1)
	split, shared := must(gocl.BuildGroup(ctx, devices, depthKernels, "copy")), must(gocl.BuildGroup(ctx, devices, depthKernels, "shifted"))
	for _, kind := range writableTypes {
		in, want, a, b := newSheet(6, kind, size), newSheet(7, kind, size), newSheet(7, kind, size), newSheet(7, kind, size)
		paint(want.part, in.part.Bounds(), in.part)
		mustDo(t, split.Run(ctx, grid, gocl.SplitImage(in.part), gocl.SplitImage(a.part)))
		mustDo(t, shared.Run(ctx, grid, in.part, gocl.ShardStart, gocl.SplitImage(b.part)))
		wantSheet(t, "split "+kind, a, want)
		wantSheet(t, "shared "+kind, b, want)
	}
	in := image.NewGray(image.Rectangle{Max: size})
	for want, out := range map[string]any{
		"mark it with SplitImage": in, "overlaps argument 1": gocl.SplitImage(in), "a kernel can write only": gocl.SplitImage(struct{ image.Image }{in}),
		"7 rows do not divide": gocl.SplitImage(image.NewGray(image.Rect(0, 0, 32, 7))), "can write only": gocl.SplitImage(image.NewCMYK(in.Rect)),
		"the image is nil": gocl.SplitImage((*image.Gray)(nil)),
	} {
		wantError(t, split.Run(ctx, grid, in, out), want)
	}
}
