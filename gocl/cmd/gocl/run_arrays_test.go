package main

import (
	"fmt"
	"testing"

	"github.com/gocl/gocl/gocl/internal/npy"
)

const meaningsSource = `
#define I get_global_id(0)
kernel void turn(global const float2* z, float2 by, global float2* turned, global float* real) {
  turned[I] = z[I].x * by + z[I].y * (float2)(-by.y, by.x);
  real[I] = z[I].x;
}
kernel void twice(global const float* in, global float* out) { out[I] = 2 * in[I]; }
kernel void flip(global uchar* mask, uchar bits) { mask[I] ^= bits; }
kernel void pick(global const bool* mask, global bool* others, global int* signs) {
  others[I] = !mask[I];
  signs[I] = -mask[I];
}
`

// holdsArray expects a .npy file of two values, with the given dtype and numbers.
func (s shell) holdsArray(name, descr, numbers string) {
	s.Helper()
	s.holds(s.read(name), "'descr': '"+descr+"'", "'shape': (2,)")
	if a, err := npy.Decode([]byte(s.read(name))); err != nil || fmt.Sprint(a.Data) != numbers {
		s.Errorf("%s: got %v, %v; want %s", name, a.Data, err, numbers)
	}
}

func TestRunOnComplexNumbers(t *testing.T) {
	s := newShell(t, map[string]string{"k.cl": meaningsSource})
	s.prints("run k.cl -k twice 1,2,3,4 -as complex -o z.npy", "")
	s.holdsArray("z.npy", "<c8", "[2 4 6 8]")
	s.prints("run k.cl -k turn z.npy 1j -o turned=turned.npy", "2 6\n")
	s.holdsArray("turned.npy", "<c8", "[-4 2 -8 6]")
	s.prints("run k.cl -k twice 0.1-2i,3", "0.2-4i 6+0i\n")
	s.prints("run k.cl -k twice z.npy -as numbers", "4 8\n12 16\n")
	s.prints("run k.cl -k twice -json 1+infi", `{"Results":{"out":{"Shape":[1],"Type":"complex64","Values":[[2,"+Inf"]]}}}`+"\n")
	s.fails("run k.cl -k flip z.npy 1", 1, "z.npy: the numbers are complex, and uchar takes only integers")
	s.fails("run k.cl -k twice 1,2,3 -as complex", 2, "out cannot be complex", "[3], is not even")
	s.fails("run k.cl -k twice 1 -as real", 2, `"real" is none of complex, bool and numbers`)
}

func TestRunOnBools(t *testing.T) {
	s := newShell(t, map[string]string{"k.cl": meaningsSource})
	s.prints("run k.cl -k flip true,false 1 -o mask.npy", "")
	s.holdsArray("mask.npy", "|b1", "[0 1]")
	s.prints("run k.cl -k flip mask.npy 2", "2 3\n")
	s.prints("run k.cl -k pick mask.npy -as signs=bool -o signs.npy -json",
		`{"Results":{"others":{"Shape":[2],"Type":"bool","Values":[true,false]}}}`+"\n")
	s.holdsArray("signs.npy", "|b1", "[0 1]")
	s.prints("run k.cl -k twice -0.0,0.25 -as bool", "false true\n")
	s.fails("run k.cl -k pick 0,2", 1, "element 1: 2 is not a bool")
}
