package gocl

import (
	"image"
	"image/color"
	"math"
	"reflect"

	"github.com/gocl/gocl/cshim"
)

// addImage describes a Go image's pixels where they lie, so that the engine converts them on the way.
func (c *call) addImage(img image.Image) {
	p, fault := pictureOf(img)
	if fault != "" {
		c.batch.AddForeign(reflect.TypeOf(img).String(), fault)
		return
	}
	c.batch.AddPicture(&p.Picture)
}

var chromaRatios = map[image.YCbCrSubsampleRatio][2]int{
	image.YCbCrSubsampleRatio444: {1, 1}, image.YCbCrSubsampleRatio422: {2, 1}, image.YCbCrSubsampleRatio420: {2, 2},
	image.YCbCrSubsampleRatio440: {1, 2}, image.YCbCrSubsampleRatio411: {4, 1}, image.YCbCrSubsampleRatio410: {4, 2},
}

const tooFewPixels = "the image has fewer pixels than its bounds and stride need"

// A picture is a Go image's pixels where they lie, from its first byte to its last.
type picture struct {
	cshim.Picture
	rowBytes int
	holder   image.Image // the image, or the copy of it whose pixels these are
}

func pictureOf(img image.Image) (picture, string) {
	p, fault := describeImage(img)
	if p.needsCopy() {
		copied := blankCopy(img)
		copied.draw(img)
		return describeImage(copied)
	}
	return p, fault
}

func (p *picture) needsCopy() bool { return p.IsCopy && p.Pixels == nil }

// describeImage gives no pixels for an image of a type that the engine does not know.
func describeImage(img image.Image) (p picture, fault string) {
	if v := reflect.ValueOf(img); v.Kind() == reflect.Pointer && v.IsNil() {
		return p, "the image is nil"
	}
	p.holder = img
	r := img.Bounds()
	if r.Empty() {
		return p, ""
	}
	// Beyond any device, and refused here so that an endless image such as image.Uniform is never drawn.
	const longestSide, mostPixels = 1 << 20, min(1<<32, math.MaxInt/8)
	if uint(r.Dx()) > longestSide || uint(r.Dy()) > longestSide || int64(r.Dx())*int64(r.Dy()) > mostPixels {
		return p, "the image's size, " + r.Size().String() + ", is more than any device allows"
	}
	p.Picture = cshim.Picture{Width: r.Dx(), Height: r.Dy(), Left: r.Min.X, Top: r.Min.Y}
	pixelBytes := 1
	switch m := img.(type) {
	case *image.RGBA:
		p.Layout, p.Pixels, p.Stride, pixelBytes = cshim.RGBA, m.Pix, m.Stride, 4
	case *image.NRGBA:
		p.Layout, p.Pixels, p.Stride, pixelBytes = cshim.NRGBA, m.Pix, m.Stride, 4
	case *image.RGBA64:
		p.Layout, p.Pixels, p.Stride, pixelBytes = cshim.RGBA64, m.Pix, m.Stride, 8
	case *image.NRGBA64:
		p.Layout, p.Pixels, p.Stride, pixelBytes = cshim.NRGBA64, m.Pix, m.Stride, 8
	case *image.Gray:
		p.Layout, p.Pixels, p.Stride = cshim.Gray, m.Pix, m.Stride
	case *image.Gray16:
		p.Layout, p.Pixels, p.Stride, pixelBytes = cshim.Gray16, m.Pix, m.Stride, 2
	case *image.Alpha:
		p.Layout, p.Pixels, p.Stride = cshim.Alpha, m.Pix, m.Stride
	case *image.Alpha16:
		p.Layout, p.Pixels, p.Stride, pixelBytes = cshim.Alpha16, m.Pix, m.Stride, 2
	case *image.CMYK:
		p.Layout, p.Pixels, p.Stride, pixelBytes = cshim.CMYK, m.Pix, m.Stride, 4
	case *image.Paletted:
		p.Layout, p.Pixels, p.Stride, p.Palette = cshim.Paletted, m.Pix, m.Stride, paletteOf(m.Palette)
	case *image.YCbCr:
		ratio, known := chromaRatios[m.SubsampleRatio]
		if !known {
			ratio = [2]int{1, 1}
		}
		p.Layout, p.Pixels, p.Stride = cshim.YCbCr, m.Y, m.YStride
		p.Cb, p.Cr, p.ChromaStride, p.ChromaX, p.ChromaY = m.Cb, m.Cr, m.CStride, ratio[0], ratio[1]
		if m.CStride < 0 || m.CStride > math.MaxInt32 || m.COffset(r.Max.X-1, r.Max.Y-1) >= min(len(m.Cb), len(m.Cr)) {
			return p, tooFewPixels
		}
	case imageCopy:
		p, fault = describeImage(m.Image)
		p.IsCopy = true
		return p, fault
	default:
		p.IsCopy = true
		return p, ""
	}
	row := p.Width * pixelBytes
	if p.Height == 1 {
		p.Stride = row
	}
	if p.Stride < row || len(p.Pixels) < row || (len(p.Pixels)-row)/p.Stride < p.Height-1 {
		return p, tooFewPixels
	}
	p.Pixels, p.rowBytes = p.Pixels[:(p.Height-1)*p.Stride+row], row
	return p, ""
}

func hasDeepColours(img image.Image) bool {
	m := img.ColorModel()
	return m == color.RGBA64Model || m == color.NRGBA64Model || m == color.Gray16Model || m == color.Alpha16Model
}

func hasStraightAlpha(img image.Image) bool {
	m := img.ColorModel()
	return m == color.NRGBAModel || m == color.NRGBA64Model
}

func paletteOf(palette color.Palette) *[2][256][4]byte {
	entries := new([2][256][4]byte)
	for i, entry := range palette[:min(len(palette), len(entries[0]))] {
		if entry != nil {
			c, n := color.RGBAModel.Convert(entry).(color.RGBA), color.NRGBAModel.Convert(entry).(color.NRGBA)
			entries[0][i], entries[1][i] = [4]byte{c.R, c.G, c.B, c.A}, [4]byte{n.R, n.G, n.B, n.A}
		}
	}
	return entries
}
