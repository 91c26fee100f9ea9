package npy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func file(descr, fortran, shape, data string) []byte {
	header := fmt.Sprintf("%-117s\n", fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }", descr, fortran, shape))
	return []byte(magic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + header + data)
}

func doubles(values ...float64) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

var cases = []struct {
	file []byte
	want string
}{
	{file("'<f4'", "False", "(2,)", "\x00\x00\xc0\x3f\x00\x00\x00\xc0"), "float [2] [1.5 -2]"},
	{file("'>i2'", "False", "(1, 2)", "\x01\x00\xff\xff"), "short [1 2] [256 -1]"},
	{file("'|b1'", "False", "()", "\x01"), "bool [] [1]"},
	{file("'>c8'", "False", "()", "\x3f\xc0\x00\x00\xc0\x00\x00\x00"), "complex64 [2] [1.5 -2]"},
	{file("'<c16'", "True", "(2, 2)", doubles(1, 2, 5, 6, 3, 4, 7, 8)), "complex128 [2 2 2] [1 2 3 4 5 6 7 8]"},
	{file("'<u8'", "True", "(0, 3)", ""), "ulong [0 3] []"},
	{file("'|u1'", "True", "(2, 3)", "\x01\x04\x02\x05\x03\x06"), "uchar [2 3] [1 2 3 4 5 6]"},
	{file("'|u1'", "True", "(2, 2, 2)", "\x00\x04\x02\x06\x01\x05\x03\x07"), "uchar [2 2 2] [0 1 2 3 4 5 6 7]"},
	{[]byte(magic + "\x02\x00\x32\x00\x00\x00" + `{"shape":(1,),"descr":"i1","fortran_order":False} ` + "\xff"), "char [1] [-1]"},

	{[]byte("1,2,3,4,5,6,7,8\n"), "not a .npy file"},
	{[]byte(magic + "\x09\x00\x00\x00\x00\x00"), "version 9"},
	{[]byte(magic + "\x02\x00\xff\xff\xff\xff"), "the .npy header is damaged"},
	{file("'<f4'", "False", "(-1,)", ""), "the .npy header is damaged"},
	{file("'<f4'", "False", "(4294967296, 4294967296)", ""), "the .npy header is damaged"},
	{file("'<f4'", "False", "(1000000000000,)", "1234"), "the header announces 1000000000000 values of 4 bytes, but 4 bytes follow"},
	{file("'<c8'", "False", "(2,)", "12345678"), "the header announces 2 values of 8 bytes, but 8 bytes follow"},
	{file("'<c32'", "False", "(0,)", ""), `the array holds dtype "c32"`},
	{file("'|O'", "False", "(1,)", ""), `the array holds dtype "O"`},
	{file("[('x', '<f4')]", "False", "(1,)", "1234"), "the array holds records"},
}

func TestDecode(t *testing.T) {
	for _, c := range cases {
		array, err := Decode(c.file)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s %v %v", array.TypeName(), array.Shape, array.Data)
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.file, got, c.want)
		}
	}
}

func TestEncodeWritesNumPysLayout(t *testing.T) {
	for _, want := range [][]byte{
		cases[0].file, file("'|i1'", "False", "(1, 2)", "ab"), file("'<f2'", "False", "()", "ab"),
		file("'|b1'", "False", "(2,)", "\x01\x00"), file("'<c8'", "False", "(1,)", "12345678"), file("'<c16'", "False", "()", doubles(1, 2)),
	} {
		array, _ := Decode(want)
		if got, err := array.Encode(); err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range cases {
		f.Add(c.file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		first, err := Decode(file)
		if err != nil {
			return
		}
		encoded, _ := first.Encode()
		second, err := Decode(encoded)
		if err != nil || second.TypeName() != first.TypeName() || !slices.Equal(second.Shape, first.Shape) ||
			first.Meaning != Bool && fmt.Sprint(second.Data) != fmt.Sprint(first.Data) {
			t.Errorf("%v came back as %v, %v", first, second, err)
		}
	})
}
