package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"slices"
)

// A profile says which colours a file's samples stand for. A damaged one counts as none, as it does for viewers.
type profile struct {
	icc    []byte
	chunks []byte // those that say it in a PNG's own terms, whole
}

// A JPEG holds an ICC profile in numbered parts.
const (
	app2         = 0xe2
	iccLabel     = "ICC_PROFILE\x00"
	iccPartBytes = 0xffff - 2 - len(iccLabel) - 2
	mostICCBytes = 255 * iccPartBytes
)

func profileOfJPEG(file []byte) (p profile) {
	parts := segments(file, app2, iccLabel)
	slices.SortFunc(parts, bytes.Compare)
	for i, part := range parts {
		if len(part) < 2 || int(part[0]) != i+1 || int(part[1]) != len(parts) {
			return profile{}
		}
		p.icc = append(p.icc, part[2:]...)
	}
	return p
}

func profileOfPNG(file []byte) (p profile) {
	const frameBytes = 12 // the length and the name before a chunk's data, and the checksum after
	for rest := file[len(pngMagic):]; len(rest) >= frameBytes; {
		size := int64(binary.BigEndian.Uint32(rest))
		if size > int64(len(rest)-frameBytes) {
			break
		}
		switch name, data := string(rest[4:8]), rest[8:][:size]; name {
		case "iCCP":
			_, compressed, _ := bytes.Cut(data, []byte{0, 0}) // after its title and its method
			p.icc = inflate(compressed)
		case "gAMA", "cHRM", "sRGB", "cICP":
			p.chunks = appendChunk(p.chunks, name, data)
		case "IDAT":
			return p
		}
		rest = rest[frameBytes+size:]
	}
	return p
}

func inflate(compressed []byte) []byte {
	reader, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil
	}
	icc, err := io.ReadAll(io.LimitReader(reader, int64(mostICCBytes)+1))
	if err != nil || len(icc) > mostICCBytes {
		return nil
	}
	return icc
}

// iccFor gives the ICC profile if it describes that kind of pixel. One for grey or CMYK says nothing about RGB.
func (p profile) iccFor(grey bool) []byte {
	const spaceOffset = 16
	space := "RGB "
	if grey {
		space = "GRAY"
	}
	if len(p.icc) < spaceOffset || !bytes.HasPrefix(p.icc[spaceOffset:], []byte(space)) {
		return nil
	}
	return p.icc
}

func (p profile) jpegSegments(grey bool) (written []byte) {
	parts := slices.Collect(slices.Chunk(p.iccFor(grey), iccPartBytes))
	for i, part := range parts {
		written = binary.BigEndian.AppendUint16(append(written, 0xff, app2), uint16(2+len(iccLabel)+2+len(part)))
		written = append(append(append(written, iccLabel...), byte(i+1), byte(len(parts))), part...)
	}
	return written
}

func (p profile) appendChunks(file []byte, grey bool) []byte {
	if icc := p.iccFor(grey); icc != nil {
		data := bytes.NewBufferString("ICC profile\x00\x00")
		writer := zlib.NewWriter(data)
		_, _ = writer.Write(icc) // a buffer never fails
		_ = writer.Close()
		file = appendChunk(file, "iCCP", data.Bytes())
	}
	return append(file, p.chunks...)
}
