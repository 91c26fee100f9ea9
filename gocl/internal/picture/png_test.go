package picture

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"reflect"
	"testing"
)

const typeOffset = 24 // of the depth and the colour type

// noise makes a PNG of 8 by 5 random pixels, without the encoder under test.
func noise(depth, colourType byte, more ...string) []byte {
	random := rand.NewChaCha8([32]byte{depth, colourType})
	bytesOf := func(n int) []byte {
		data := make([]byte, n)
		_, _ = random.Read(data)
		return data
	}
	file := appendChunk([]byte(pngMagic), "IHDR", []byte{0, 0, 0, 8, 0, 0, 0, 5, depth, colourType, 0, 0, 0})
	if colourType == 3 {
		file = appendChunk(appendChunk(file, "PLTE", bytesOf(3<<depth)), "tRNS", bytesOf(1<<depth))
	}
	for _, chunk := range more {
		file = appendChunk(file, chunk[:4], []byte(chunk[4:]))
	}
	var data bytes.Buffer
	writer := zlib.NewWriter(&data)
	for range 5 {
		_, _ = writer.Write(append([]byte{0}, bytesOf(int(depth)*[]int{1, 0, 3, 1, 2, 0, 4}[colourType])...))
	}
	_ = writer.Close()
	return appendChunk(appendChunk(file, "IDAT", data.Bytes()), "IEND", nil)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decoded(file []byte) image.Image { return must(png.Decode(bytes.NewReader(file))) }

func TestEveryTypeOfPNGComesBack(t *testing.T) {
	for colourType, depths := range map[byte][]byte{0: {1, 2, 4, 8, 16}, 2: {8, 16}, 3: {1, 2, 4, 8}, 4: {8, 16}, 6: {8, 16}} {
		for _, depth := range depths {
			in := noise(depth, colourType)
			out := must(must(Decode(in)).PNG())
			if !bytes.Equal(out[:typeOffset+2], in[:typeOffset+2]) || !reflect.DeepEqual(decoded(out), decoded(in)) {
				t.Errorf("type %d of %d bits came back as %v", colourType, depth, out[typeOffset:][:2])
			}
		}
	}
}

func TestTheTypeFollowsWhatAKernelLeaves(t *testing.T) {
	for _, c := range []struct {
		what   string
		file   []byte
		change func(pix []byte)
		want   string // the depth and the colour type
	}{
		{"a shade between", noise(2, 0), func(pix []byte) { copy(pix, []byte{9, 9, 9}) }, "[8 0]"},
		{"colour in a low byte", noise(16, 0), func(pix []byte) { pix[5]++ }, "[16 2]"},
		{"alpha in a low byte", noise(16, 2), func(pix []byte) { pix[7]-- }, "[16 6]"},
		{"a colour off the palette", noise(4, 3), func(pix []byte) { pix[0]++ }, "[8 6]"},
		{"a transparent shade", noise(1, 0, "tRNS\x00\x01"), func([]byte) {}, "[8 4]"},
		{"opaque white", noise(8, 6), func(pix []byte) { copy(pix, bytes.Repeat([]byte{0xff}, len(pix))) }, "[8 6]"},
	} {
		p := must(Decode(c.file))
		c.change(p.pix)
		out := must(p.PNG())
		if got := fmt.Sprintf("%d", out[typeOffset:][:2]); got != c.want || !bytes.Equal(must(Decode(out)).pix, p.pix) {
			t.Errorf("%s: got %s, want %s with the same pixels", c.what, got, c.want)
		}
	}
}

func TestABlankIsAsDeepAsAnyModel(t *testing.T) {
	blank := Blank(3, 1, must(Decode(noise(16, 0))), must(Decode(noise(2, 3))))
	if got := fmt.Sprintf("%d", must(blank.PNG())[typeOffset:][:2]); got != "[16 6]" {
		t.Errorf("got %s", got)
	}
}

func TestAGreyPictureMakesAGreyJPEG(t *testing.T) {
	out := must(jpeg.Decode(bytes.NewReader(must(must(Decode(noise(16, 4))).JPEG()))))
	if _, ok := out.(*image.Gray); !ok {
		t.Errorf("got %T", out)
	}
}
