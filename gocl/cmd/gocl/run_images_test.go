package main

import (
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

const imagesSource = `
#define AT (int2)(get_global_id(0), get_global_id(1))
kernel void same(read_only image2d_t in, write_only image2d_t out) { write_imagef(out, AT, read_imagef(in, AT)); }
kernel void reds(read_only image2d_t in, global int* out) {
  out[AT.y * get_image_width(in) + AT.x] = round(255 * read_imagef(in, AT).x);
}
kernel void invert(read_only image2d_t in, sampler_t how, write_only image2d_t out) {
  write_imagef(out, AT, (float4)(1 - read_imagef(in, how, AT).xyz, 1));
}
`

func (s shell) writePNG(name string, picture image.Image) {
	var file strings.Builder
	if err := png.Encode(&file, picture); err != nil {
		s.Fatal(err)
	}
	s.write(name, file.String())
}

func (s shell) readPNG(name string) image.Image {
	s.Helper()
	picture, err := png.Decode(strings.NewReader(s.read(name)))
	if err != nil {
		s.Fatal(err)
	}
	return picture
}

func TestRunOnImages(t *testing.T) {
	s := runShell(t)
	s.writePNG("in.png", &image.Gray{Pix: []uint8{0, 55}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)})
	s.prints("run images.cl -k invert in.png nearest -o out.png", "")
	if out := s.readPNG("out.png"); out.Bounds().Dx() != 2 || out.At(1, 0) != (color.Gray{Y: 200}) {
		t.Errorf("got %v", out)
	}
	s.write("cut.png", s.read("in.png")[:40])
	s.fails("run images.cl -k invert in.png nearest", 2, "-o out=FILE.png")
	s.fails("run images.cl -k invert square.cl nearest", 1, "square.cl is not a PNG or JPEG")
	s.fails("run images.cl -k invert cut.png nearest", 1, "cut.png cannot be read as a PNG image")
	s.fails("run images.cl -k invert in.png cubic", 1, `"cubic" is none of`)
	s.fails("run images.cl -k invert zeros:9999999x9999999 nearest", 1, "the device's limit")
}

func TestRunKeepsAPNGsPixelsAndType(t *testing.T) {
	s := runShell(t)
	bounds, noise := image.Rect(0, 0, 16, 8), make([]byte, 16*8*8)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, in := range []image.Image{
		&image.NRGBA{Pix: noise, Stride: 16 * 4, Rect: bounds},
		&image.Gray16{Pix: noise, Stride: 16 * 2, Rect: bounds},
		&image.NRGBA64{Pix: noise, Stride: 16 * 8, Rect: bounds},
	} {
		s.writePNG("in.png", in)
		s.prints("run images.cl -k same in.png -o out.png", "")
		if out := s.readPNG("out.png"); !reflect.DeepEqual(out, s.readPNG("in.png")) {
			t.Errorf("%T came back as another %T", in, out)
		}
	}
}

func TestRunGivesAKernelStraightAlphaAndUprightPhotos(t *testing.T) {
	s := runShell(t)
	s.writePNG("faint.png", &image.NRGBA{Pix: []uint8{200, 0, 0, 1}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)})
	s.prints("run images.cl -k reds faint.png", "200\n")

	var file strings.Builder
	_ = jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 3, 1)), nil)
	const onItsSide = "\xff\xe1\x00\x1eExif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00"
	s.write("phone.jpg", file.String()[:2]+onItsSide+file.String()[2:])
	s.prints("run images.cl -k reds phone.jpg", "0\n0\n0\n")
}
