// Package picture reads PNG and JPEG files for a kernel, and writes its result as the same type of file.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
)

// A Picture has four samples for each pixel, with straight alpha, as a PNG stores them.
type Picture struct {
	Width, Height int
	pix           []byte // without gaps; a 16-bit sample has its high byte first
	layout        layout // of the file that it came from
}

// Blank gives a picture of zeros. It takes the type of the last model, and 16 bits if any model has them.
func Blank(width, height int, models ...*Picture) *Picture {
	p := &Picture{Width: width, Height: height, layout: layout{depth: 8}}
	if len(models) > 0 {
		p.layout = models[len(models)-1].layout
	}
	if slices.ContainsFunc(models, (*Picture).isDeep) {
		p.layout.depth, p.layout.palette = 16, nil
	}
	p.pix = make([]byte, width*height*p.pixelBytes())
	return p
}

// Clone gives a copy with pixels of its own.
func (p *Picture) Clone() *Picture { return &Picture{p.Width, p.Height, slices.Clone(p.pix), p.layout} }

func (p *Picture) isDeep() bool { return p.layout.depth == 16 }

func (p *Picture) pixelBytes() int {
	if p.isDeep() {
		return 8
	}
	return 4
}

// Samples gives the picture's memory for a kernel to read or write. Its type is a premultiplied one only because gocl
// passes those on untouched, whatever the kernel's other arguments are.
func (p *Picture) Samples() draw.Image {
	stride, bounds := p.Width*p.pixelBytes(), image.Rect(0, 0, p.Width, p.Height)
	if p.isDeep() {
		return &image.RGBA64{Pix: p.pix, Stride: stride, Rect: bounds}
	}
	return &image.RGBA{Pix: p.pix, Stride: stride, Rect: bounds}
}

// Size reads only a file's header, and gives the size that [Decode] would.
func Size(file []byte) (width, height int, err error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(file))
	if orientationOf(file).swapsAxes {
		return header.Height, header.Width, err
	}
	return header.Width, header.Height, err
}

// Decode reads a PNG, or a JPEG, which it turns upright.
func Decode(file []byte) (*Picture, error) {
	if bytes.HasPrefix(file, []byte(pngMagic)) {
		decoded, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			return nil, err
		}
		return fromImage(decoded, layoutOfPNG(file, decoded)), nil
	}
	decoded, err := jpeg.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	p := fromImage(decoded, layout{depth: 8, grey: decoded.ColorModel() == color.GrayModel, profile: profileOfJPEG(file)})
	return orientationOf(file).upright(p), nil
}

// fromImage takes what a decoder gave. Drawing is exact only where that is opaque.
func fromImage(decoded image.Image, l layout) *Picture {
	p := &Picture{Width: decoded.Bounds().Dx(), Height: decoded.Bounds().Dy(), layout: l}
	switch m := decoded.(type) {
	case *image.NRGBA:
		p.pix = m.Pix
	case *image.NRGBA64:
		p.pix = m.Pix
	case *image.Paletted:
		p.pix = make([]byte, 0, 4*len(m.Pix))
		for _, index := range m.Pix {
			p.pix = append(p.pix, l.palette[index][:]...)
		}
	default:
		p.pix = make([]byte, p.Width*p.Height*p.pixelBytes())
		draw.Draw(p.Samples(), decoded.Bounds(), decoded, image.Point{}, draw.Src)
	}
	return p
}

// JPEG encodes the picture in 8 bits and without its alpha, which is all that the format holds, and with its profile.
func (p *Picture) JPEG() ([]byte, error) {
	var from image.Image = p.Samples()
	l := p.fittingLayout()
	if l.grey {
		grey := image.NewGray(from.Bounds())
		draw.Draw(grey, grey.Rect, from, image.Point{}, draw.Src)
		from = grey
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, from, &jpeg.Options{Quality: 90}); err != nil {
		return nil, err
	}
	return slices.Insert(file.Bytes(), len(jpegMagic), l.profile.jpegSegments(l.grey)...), nil
}
