package filetype

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for _, c := range []struct{ path, head, want string }{
		{"DATA.CSV", "1,2", "a CSV table"},
		{"absent.npz", "", "a NumPy .npz archive"},
		{"saved with savez.npy", "PK\x03\x04", "a NumPy .npz archive"},
		{"sheet.xlsx", "PK\x03\x04", "a spreadsheet"},
		{"array.bin", "\x93NUMPY\x01", "a NumPy array"},
		{"phone.jpg", "\x00\x00\x00\x18ftypheic", "a HEIF image"},
		{"download.png", "RIFF\xc3\xa9\n\x00WEBP", "a WebP image"},
		{"photo.dng", "II*\x00", "a camera's raw file"},
		{"photo", "\xff\xd8\xff\xe1", "a JPEG image"},
	} {
		if got := Of(c.path, []byte(c.head)); got == nil || got.Name != c.want {
			t.Errorf("%s: got %v, want %s", c.path, got, c.want)
		}
	}
	if got := Of("kernel.cl", []byte("kernel void")); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestEveryTypeHasWholeAdvice(t *testing.T) {
	for _, each := range types[1:] {
		for _, err := range []error{each.NotAnArray("100%"), each.NotAPicture("100%")} {
			if text := err.Error(); strings.Contains(text, "%!") || !strings.HasPrefix(text, "100% is "+each.Name) {
				t.Error(text)
			}
		}
	}
}
