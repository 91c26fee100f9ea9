package picture

import (
	"bytes"
	"compress/zlib"
	"strings"
	"testing"
)

// iccChunk gives an ICC profile that takes three of a JPEG's segments, and a PNG's chunk with it.
func iccChunk(space string) (icc []byte, chunk string) {
	icc = []byte("0123456789abcdef" + space + strings.Repeat("a curve", 20_000))
	var data bytes.Buffer
	writer := zlib.NewWriter(&data)
	_, _ = writer.Write(icc)
	_ = writer.Close()
	return icc, "iCCPwide\x00\x00" + data.String()
}

func TestAProfileGoesFromEitherFormatToEither(t *testing.T) {
	for colourType, space := range map[byte]string{0: "GRAY", 2: "RGB ", 3: "RGB "} {
		icc, chunk := iccChunk(space)
		file := noise(8, colourType, chunk)
		for i, encode := range []func(*Picture) ([]byte, error){(*Picture).PNG, (*Picture).JPEG, (*Picture).JPEG, (*Picture).PNG} {
			file = must(encode(Blank(8, 5, must(Decode(file)))))
			if got := must(Decode(file)).layout.profile.icc; !bytes.Equal(got, icc) {
				t.Fatalf("type %d, file %d: the profile has %d bytes, want %d", colourType, i, len(got), len(icc))
			}
		}
	}
}

func TestOnlyAProfileThatFitsIsKept(t *testing.T) {
	const gamma = "gAMA\x00\x01\x86\xa0"
	_, grey := iccChunk("GRAY")
	for _, chunk := range []string{grey, grey[:40], "iCCP"} {
		p := must(Decode(noise(8, 0, gamma, chunk)))
		p.pix[0]++ // it is no longer grey
		if file := must(p.PNG()); bytes.Contains(file, []byte("iCCP")) || !bytes.Contains(file, []byte(gamma)) {
			t.Errorf("a profile of %d bytes gave %q", len(chunk), file)
		}
	}
}
