package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"slices"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

// PNG encodes the picture without loss, in the type that it came from if that holds its pixels. Package image/png
// cannot: it writes no grey with alpha or of few bits, and drops an alpha channel that is opaque.
func (p *Picture) PNG() ([]byte, error) {
	l := p.fittingLayout()
	header := binary.BigEndian.AppendUint32(nil, uint32(p.Width))
	header = binary.BigEndian.AppendUint32(header, uint32(p.Height))
	file := appendChunk([]byte(pngMagic), "IHDR", append(header, byte(l.depth), l.colourType(), 0, 0, 0))
	file = l.profile.appendChunks(file, l.grey)
	if l.palette != nil {
		var colours, alphas []byte
		for _, entry := range l.palette {
			colours, alphas = append(colours, entry[:3]...), append(alphas, entry[3])
		}
		if file = appendChunk(file, "PLTE", colours); slices.Min(alphas) < 0xff {
			file = appendChunk(file, "tRNS", alphas)
		}
	}
	data, err := p.compress(l)
	for part := range slices.Chunk(data, 1<<20) {
		file = appendChunk(file, "IDAT", part)
	}
	return appendChunk(file, "IEND", nil), err
}

func appendChunk(file []byte, name string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, name...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

func (p *Picture) compress(l layout) ([]byte, error) {
	const noFilter, paethFilter = 0, 4
	var data bytes.Buffer
	var row, above, line []byte
	writer, indexes := zlib.NewWriter(&data), l.indexes()
	for pixels := range slices.Chunk(p.pix, p.Width*p.pixelBytes()) {
		if l.palette != nil || l.depth < 8 {
			line = l.appendPacked(append(line[:0], noFilter), pixels, indexes)
		} else {
			if row = l.appendSamples(row[:0], pixels); above == nil {
				above = make([]byte, len(row))
			}
			line = appendPaeth(append(line[:0], paethFilter), row, above, len(row)/p.Width)
			row, above = above, row
		}
		if _, err := writer.Write(line); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return data.Bytes(), err
}

// appendPacked stores a palette index or a shade for each pixel, several to a byte.
func (l layout) appendPacked(row, pixels []byte, indexes map[[4]byte]byte) []byte {
	free := 0
	for pixel := range slices.Chunk(pixels, 4) {
		value := pixel[0] / l.greyStep()
		if l.palette != nil {
			value = indexes[[4]byte(pixel)]
		}
		if free == 0 {
			row, free = append(row, 0), 8
		}
		free -= l.depth
		row[len(row)-1] |= value << free
	}
	return row
}

func (l layout) appendSamples(row, pixels []byte) []byte {
	size, colours := l.depth/8, 3
	if l.grey {
		colours = 1
	}
	for pixel := range slices.Chunk(pixels, 4*size) {
		if row = append(row, pixel[:colours*size]...); l.alpha {
			row = append(row, pixel[3*size:]...)
		}
	}
	return row
}

// appendPaeth stores each byte as its difference from the neighbour that is nearest to left + up - corner.
func appendPaeth(line, row, above []byte, pixelBytes int) []byte {
	distance := func(a, b int) int { return max(a-b, b-a) }
	for i, value := range row {
		left, up, corner := 0, int(above[i]), 0
		if i >= pixelBytes {
			left, corner = int(row[i-pixelBytes]), int(above[i-pixelBytes])
		}
		guess, nearest := left+up-corner, left
		if distance(guess, up) < distance(guess, nearest) {
			nearest = up
		}
		if distance(guess, corner) < distance(guess, nearest) {
			nearest = corner
		}
		line = append(line, value-byte(nearest))
	}
	return line
}
