package picture

import (
	"bytes"
	"image"
	"image/color"
	"slices"
)

// A layout is a PNG's type: which samples it stores, and in how many bits.
type layout struct {
	depth       int
	grey, alpha bool
	palette     [][4]byte
	profile     profile
}

// The bits of a PNG's colour type.
const (
	hasPalette = 1 << iota
	hasColour
	hasAlpha
)

func layoutOfPNG(file []byte, decoded image.Image) layout {
	// The decoder lets chunks that it does not know come before the header.
	header := file[bytes.Index(file, []byte("\x00\x00\x00\x0dIHDR"))+8:]
	l := layout{depth: int(header[8]), grey: header[9]&hasColour == 0, alpha: header[9]&hasAlpha != 0}
	l.profile = profileOfPNG(file)
	if m, ok := decoded.(*image.Paletted); ok {
		for _, entry := range m.Palette {
			c := color.NRGBAModel.Convert(entry).(color.NRGBA)
			l.palette = append(l.palette, [4]byte{c.R, c.G, c.B, c.A})
		}
	}
	return l
}

func (l layout) colourType() byte {
	if l.palette != nil {
		return hasPalette | hasColour
	}
	var bits byte
	if !l.grey {
		bits |= hasColour
	}
	if l.alpha {
		bits |= hasAlpha
	}
	return bits
}

func (l layout) indexes() map[[4]byte]byte {
	indexes := map[[4]byte]byte{}
	for i, entry := range slices.Backward(l.palette) {
		indexes[entry] = byte(i)
	}
	return indexes
}

// greyStep is the distance between the 8-bit shades that a depth below 8 can store.
func (l layout) greyStep() byte { return byte(255 / (1<<l.depth - 1)) }

// fittingLayout is the picture's layout, widened as far as its pixels need: a kernel may have added colour or alpha.
func (p *Picture) fittingLayout() layout {
	l, size := p.layout, p.pixelBytes()/4
	if l.palette != nil {
		if p.keepsToPalette() {
			return l
		}
		l = layout{depth: 8, profile: l.profile}
	}
	for pixel := range slices.Chunk(p.pix, 4*size) {
		l.grey = l.grey && bytes.Equal(pixel[:2*size], pixel[size:3*size])
		l.alpha = l.alpha || pixel[3*size]&pixel[4*size-1] != 0xff
		if l.depth < 8 && (!l.grey || l.alpha || pixel[0]%l.greyStep() != 0) {
			l.depth = 8
		}
	}
	return l
}

func (p *Picture) keepsToPalette() bool {
	indexes := p.layout.indexes()
	for pixel := range slices.Chunk(p.pix, 4) {
		if _, ok := indexes[[4]byte(pixel)]; !ok {
			return false
		}
	}
	return true
}
