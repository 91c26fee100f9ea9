package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"testing"
)

// photo encodes three blocks by two, lettered ABC over DEF by their shades, after the given segments.
func photo(segments ...[]byte) []byte {
	blocks := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range blocks.Pix {
		blocks.Pix[i] = byte(20 + 40*(i/24/8*3+i%24/8))
	}
	var file bytes.Buffer
	_ = jpeg.Encode(&file, blocks, nil)
	return slices.Insert(file.Bytes(), 2, slices.Concat(segments...)...)
}

func letters(p *Picture) string {
	var rows []string
	for y := 0; y < p.Height; y += 8 {
		var row []byte
		for x := 0; x < p.Width; x += 8 {
			row = append(row, 'A'+p.pix[4*(y*p.Width+x)]/40)
		}
		rows = append(rows, string(row))
	}
	return strings.Join(rows, " ")
}

func app1(content []byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, 0xe1}, uint16(len(content)+2)), content...)
}

func exif(order binary.ByteOrder, value uint16) []byte {
	type entry struct {
		Tag, Type uint16
		Count     uint32
		Value     [2]uint16
	}
	mark := map[binary.ByteOrder]string{binary.LittleEndian: "II*\x00", binary.BigEndian: "MM\x00*"}[order]
	block, _ := binary.Append([]byte("Exif\x00\x00"+mark), order, struct {
		Start   uint32
		Count   uint16
		Entries [2]entry
	}{8, 2, [2]entry{{0x0100, 3, 1, [2]uint16{3}}, {0x0112, 3, 1, [2]uint16{value}}}})
	return block
}

func TestAJPEGIsTurnedUpright(t *testing.T) {
	xmp := app1([]byte("http://ns.adobe.com/xap/1.0/\x00"))
	for value, want := range []string{
		"ABC DEF", "ABC DEF", "CBA FED", "FED CBA", "DEF ABC", "AD BE CF", "DA EB FC", "FC EB DA", "CF BE AD", "ABC DEF",
	} {
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			file := photo(xmp, []byte{0xff}, app1(exif(order, uint16(value))))
			p, err := Decode(file)
			if err != nil {
				t.Fatal(err)
			}
			if width, height, _ := Size(file); letters(p) != want || width != p.Width || height != p.Height {
				t.Errorf("%d, %v: got %s of %dx%d, want %s", value, order, letters(p), width, height, want)
			}
		}
	}
}

func TestADamagedEXIFBlockIsPassedOver(t *testing.T) {
	whole := exif(binary.BigEndian, 6)
	for i := range whole {
		if p, err := Decode(photo(app1(whole[:i]))); err != nil || letters(p) != "ABC DEF" {
			t.Errorf("cut at %d: %v", i, err)
		}
		damaged := slices.Clone(whole)
		damaged[i] = 0xff
		if _, err := Decode(photo(app1(damaged))); err != nil {
			t.Errorf("damaged at %d: %v", i, err)
		}
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add(photo(app1(exif(binary.LittleEndian, 6)))[:60])
	f.Add(photo(app1(exif(binary.BigEndian, 3)))[:60])
	f.Fuzz(func(_ *testing.T, file []byte) { orientationOf(file) })
}
