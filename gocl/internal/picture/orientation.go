package picture

import (
	"bytes"
	"encoding/binary"
)

// An orientation says how stored pixels become upright: they are mirrored, and then rows become columns.
type orientation struct{ mirrorsX, mirrorsY, swapsAxes bool }

// By the value of EXIF's tag. Any other value means upright.
var orientations = map[uint32]orientation{
	2: {mirrorsX: true},
	3: {mirrorsX: true, mirrorsY: true},
	4: {mirrorsY: true},
	5: {swapsAxes: true},
	6: {mirrorsY: true, swapsAxes: true},
	7: {mirrorsX: true, mirrorsY: true, swapsAxes: true},
	8: {mirrorsX: true, swapsAxes: true},
}

func (o orientation) upright(p *Picture) *Picture {
	if o == (orientation{}) {
		return p
	}
	turned, size := Blank(p.Width, p.Height, p), p.pixelBytes()
	if o.swapsAxes {
		turned.Width, turned.Height = p.Height, p.Width
	}
	for i := range p.Width * p.Height {
		x, y := i%p.Width, i/p.Width
		if o.mirrorsX {
			x = p.Width - 1 - x
		}
		if o.mirrorsY {
			y = p.Height - 1 - y
		}
		if o.swapsAxes {
			x, y = y, x
		}
		copy(turned.pix[(y*turned.Width+x)*size:], p.pix[i*size:][:size])
	}
	return turned
}

// orientationOf takes a file as upright, as viewers do, if its EXIF block is missing or damaged.
// It is read here because a module that the tool imported would be missing from the go.sum of those who
// `go run` it to generate code.
func orientationOf(file []byte) orientation { return orientations[orientationTag(exifBlock(file))] }

func exifBlock(file []byte) []byte {
	const app1 = 0xe1
	if blocks := segments(file, app1, "Exif\x00\x00"); len(blocks) > 0 {
		return blocks[0]
	}
	return nil
}

const jpegMagic = "\xff\xd8"

// segments walks a JPEG up to its pixels, and gives what follows the label in each segment of that kind that has it.
func segments(file []byte, kind byte, label string) (found [][]byte) {
	const fill, startOfScan = 0xff, 0xda
	rest, isJPEG := bytes.CutPrefix(file, []byte(jpegMagic))
	for isJPEG && len(rest) >= 4 {
		if rest[0] != 0xff || rest[1] == fill || rest[1] == 0 { // decoders pass over stray bytes
			rest = rest[1:]
			continue
		}
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if rest[1] == startOfScan || end < 4 || end > len(rest) {
			break
		}
		if block, ok := bytes.CutPrefix(rest[4:end], []byte(label)); ok && rest[1] == kind {
			found = append(found, block)
		}
		rest = rest[end:]
	}
	return found
}

// orientationTag searches the first directory of a TIFF structure. The second describes the thumbnail.
func orientationTag(tiff []byte) uint32 {
	const headerSize, entrySize, tag, short, long = 8, 12, 0x0112, 3, 4
	if len(tiff) < headerSize {
		return 0
	}
	order := map[string]binary.ByteOrder{"II*\x00": binary.LittleEndian, "MM\x00*": binary.BigEndian}[string(tiff[:4])]
	if order == nil || uint64(order.Uint32(tiff[4:]))+2 > uint64(len(tiff)) {
		return 0
	}
	directory := tiff[order.Uint32(tiff[4:]):]
	entries := directory[2:]
	for i := range min(int(order.Uint16(directory)), len(entries)/entrySize) {
		switch entry := entries[i*entrySize:]; {
		case order.Uint16(entry) != tag || order.Uint32(entry[4:]) != 1:
		case order.Uint16(entry[2:]) == short:
			return uint32(order.Uint16(entry[8:]))
		case order.Uint16(entry[2:]) == long:
			return order.Uint32(entry[8:])
		}
	}
	return 0
}
