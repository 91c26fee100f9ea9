package conformance

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const sample = `/*!
[config]
name: Sample   # a comment
kernel_name: first
dimensions: 2
global_size: 4 2 0

[test]
name: defaults
arg_in:  0 buffer short3[2] 1 2 3 \  # continued
                            -4 0x10 010
arg_in:  1 buffer int[1] NULL
arg_out: 2 buffer float[4] repeat 0x1.8p1 -inf tolerance 2 ulp

[test]
kernel_name: second
local_size: 2 1 0
arg_in: 0 sampler normalized_coords 1 addressing_mode REPEAT filter_mode LINEAR
arg_in: 1 image uchar4 1 2 3 4 5 6 7 8 image_type 2d image_width 1 image_height 2
!*/
kernel void first() {}
`

func encoded(values any) []byte {
	data, _ := binary.Append(nil, binary.NativeEndian, values)
	return data
}

func parsed(t *testing.T, text string) argument {
	t.Helper()
	list, err := appendArgument(nil, text)
	if err != nil {
		t.Fatal(err)
	}
	return list[0]
}

func TestParseProgram(t *testing.T) {
	for _, text := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		p, err := parseProgram(text, true)
		if err != nil || len(p.cases) != 2 {
			t.Fatalf("%d cases, %v", len(p.cases), err)
		}
		first, second, down := p.cases[0], p.cases[1], float32(math.Inf(-1))
		for what, pair := range map[string][2]any{
			"source":    {p.source, text},
			"kernels":   {first.kernel + " " + second.kernel, "first second"},
			"items":     {second.items[:second.dimensions], []int{4, 2}},
			"groups":    {[][]int{first.group, second.group}, [][]int{nil, {2, 1, 0}}},
			"3-vectors": {first.inputs[0].data, encoded([]int16{1, 2, 3, 0, -4, 16, 8, 0})},
			"null":      {first.inputs[1].data, []byte(nil)},
			"repeat":    {first.outputs[0].data, encoded([]float32{3, down, 3, down})},
			"tolerance": {first.outputs[0].tolerance, 2.0},
			"sampler":   {second.inputs[0].settings["addressing_mode"], "REPEAT"},
			"image":     {second.inputs[1].data, []byte{1, 2, 3, 4, 5, 6, 7, 8}},
		} {
			if !reflect.DeepEqual(pair[0], pair[1]) {
				t.Errorf("%s: got %v, want %v", what, pair[0], pair[1])
			}
		}
	}
}

func TestSourceSection(t *testing.T) {
	p, err := parseProgram("[config]\nexpect_build_fail: true\n[program source]\n#error no\n", false)
	if err != nil || p.source != "\n#error no\n" || !p.mustFail {
		t.Errorf("%+v, %v", p, err)
	}
}

func TestBadLinesAreRefused(t *testing.T) {
	for _, line := range []string{
		"words", "colour: red", "dimensions: 4", "global_size: 1 2", "global_size: NULL", "arg_in: 0 int",
		"arg_in: x int 1", "arg_in: 0 quad 1", "arg_in: 0 int2 1", "arg_in: 0 int 1.5", "arg_in: 0 buffer int[0] repeat 1",
		"arg_in: 0 buffer int[99999999999] repeat 1", "arg_out: 0 buffer int[1] 1 tolerance",
	} {
		if _, err := parseProgram("[config]\n[test]\n"+line, false); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

func TestCompare(t *testing.T) {
	nan := float32(math.NaN())
	for _, c := range []struct {
		want string
		got  any
		same bool
	}{
		{"0 buffer float[2] 1 -nan", []float32{1, nan}, true},
		{"0 buffer float[1] inf", []float32{1}, false},
		{"0 buffer float[1] 1 tolerance 9", []float32{nan}, false},
		{"0 buffer float[1] 1 tolerance 0.1", []float32{1.05}, true},
		{"0 buffer float[1] 1 tolerance 0.1", []float32{1.2}, false},
		{"0 buffer float[1] 1 tolerance 2 ulp", []float32{1 + 0x1p-22}, true},
		{"0 buffer float[1] 1 tolerance 2 ulp", []float32{1 + 0x1p-21}, false},
		{"0 buffer half[1] -2", []uint16{0xc000}, true},
		{"0 buffer ulong[1] 0xffffffffffffffff", []uint64{math.MaxUint64 - 1}, false},
		{"0 buffer char3[1] 1 2 255", []int8{1, 2, -1, 99}, true},
		{"0 buffer int[2] 1 2", []int32{1}, false},
	} {
		want := parsed(t, c.want)
		if err := want.compare(encoded(c.got)); (err == nil) != c.same {
			t.Errorf("%s against %v: %v", c.want, c.got, err)
		}
	}
}

func TestCompareSides(t *testing.T) {
	for _, c := range []struct {
		argument    string
		fast, plain any
		same        bool
	}{
		{"0 buffer float[1] 1 tolerance 9", []float32{1}, []float32{2}, false},
		{"0 buffer short3[1] 1 2 3", []int16{1, 2, 3, 4}, []int16{1, 2, 3, -1}, true},
		{"0 buffer short3[1] 1 2 3", []int16{1, 2, 3, 4}, []int16{1, 2, 0, 4}, false},
		{"0 buffer int[1] 1", []int32{1, 2}, []int32{1, 3}, false},
	} {
		a := parsed(t, c.argument)
		if err := a.compareSides(encoded(c.fast), encoded(c.plain)); (err == nil) != c.same {
			t.Errorf("%s: %v against %v: %v", c.argument, c.fast, c.plain, err)
		}
	}
}

func TestParseBaseline(t *testing.T) {
	crashed := parseBaseline(`#   Build options: -D N=1
PIGLIT: {"subtest": {"a "quoted" name" : "pass"}}
PIGLIT: {"subtest": {"b" : "skip"}}
`)
	skipped := parseBaseline(`PIGLIT: {"result": "skip" }`)
	got := []string{crashed.options, crashed.verdict(0), crashed.verdict(1), crashed.verdict(2), skipped.verdict(5)}
	if want := []string{"-D N=1", "pass", "skip", "crash", "skip"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParseProgram(f *testing.F) {
	f.Add(sample, true)
	f.Add("[config]\n[test]\narg_out: 0 buffer half3[2] repeat 1e9 nan\n[program source]\n", false)
	f.Fuzz(func(t *testing.T, text string, isSource bool) {
		p, err := parseProgram(text, isSource)
		if err != nil {
			return
		}
		for _, c := range p.cases {
			if len(c.items) < c.dimensions {
				t.Errorf("%d sizes for %d dimensions", len(c.items), c.dimensions)
			}
			for _, a := range slices.Concat(c.inputs, c.outputs) {
				if a.data == nil {
					continue
				}
				if err := a.compare(a.data); err != nil {
					t.Errorf("a value differs from itself: %v", err)
				}
			}
		}
	})
}
