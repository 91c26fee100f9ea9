package main

import (
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/gocl/gocl/gocl/internal/npy"
	"github.com/gocl/gocl/gocl/internal/scalar"
)

const severalSource = `
kernel void shift(global int2* points, int2 by) { points[get_global_id(0)] += by; }

kernel void tally(global const uchar* values, local int* unused, global int* bins, global uchar* copy) {
  atomic_inc(bins + values[get_global_id(0)]);
  copy[get_global_id(0)] = values[get_global_id(0)];
}

kernel void groups(global const int* nothing, global int* ids) {
  ids[get_global_id(1) * get_global_size(0) + get_global_id(0)] = nothing ? -1 : get_group_id(0);
}

typedef struct { int n; } Box;
kernel void boxes(global Box* boxes) {}
`

func runShell(t *testing.T) shell {
	return newShell(t, map[string]string{
		"square.cl": squareSource, "le carré.cl": asWindowsSavesIt(squareSource), "several.cl": severalSource, "images.cl": imagesSource,
	})
}

func (s shell) writeArray(name, openCLType string, data any, shape ...int) {
	t, _ := scalar.Named(openCLType)
	file, err := npy.Array{Type: t, Shape: shape, Data: reflect.ValueOf(data)}.Encode()
	if err != nil {
		s.Fatal(err)
	}
	s.write(name, string(file))
}

func TestRunOnNumbers(t *testing.T) {
	s := runShell(t)
	s.prints("run square.cl -0.5,1.5,2", "0.25 2.25 4\n")
	s.prints("run le~carré.cl 0.5,~1.5~2", "0.25 2.25 4\n")
	s.prints("run -json square.cl 3,inf", `{"Results":{"out":{"Shape":[2],"Type":"float","Values":[9,"+Inf"]}}}`+"\n")
	s.prints("run several.cl -k shift 1,2,3,010 -1,0x10", "0 18 2 26\n")
	s.prints("run several.cl -k tally 2,0,2,2 zeros:8 zeros:3", "bins:\n1 0 3\ncopy:\n2 0 2 2\n")
	s.prints("run several.cl -k groups -grid 4x2 -group 2x1 null", "0 0 1 1\n0 0 1 1\n")
}

func TestRunWarnsOfAGridPastItsInputs(t *testing.T) {
	s := runShell(t)
	_, _, stderr := s.run("run several.cl -k groups -grid 4x2 -group 2x1 1,2,3")
	s.holds(stderr, "warning: 8 work-items will run, but the longest input, nothing, has 3 elements")
}

func TestRunTimesOnCopies(t *testing.T) {
	s := runShell(t)
	_, stdout, stderr := s.run("run several.cl -k shift -time 1,2 1,1")
	s.holds(stdout, "2 3\n")
	s.holds(stderr, "build ", "first run ", "median of ", "on device ")
	var printed struct{ Time timings }
	if s.decodes("run -json -time square.cl 2", &printed); printed.Time.Runs < 3 || printed.Time.Run <= 0 {
		t.Errorf("got %+v", printed)
	}
}

func TestRunOnNumPyFiles(t *testing.T) {
	s := runShell(t)
	s.writeArray("in.npy", "double", []float64{1, 2, 3, 4, 5, 6}, 3, 2)
	s.writeArray("points.npy", "long", []int64{1, 2, 3, 4}, 2, 2)
	s.writeArray("empty.npy", "float", []float32{}, 0)
	s.prints("run square.cl in.npy", "1 4\n9 16\n25 36\n")
	s.prints("run square.cl empty.npy", "")
	s.prints("run several.cl -k shift points.npy 10,20", "11 22\n13 24\n")
	s.prints("run several.cl -k tally 1,1 zeros:1 zeros:2 -o bins=bins.npy", "1 1\n")
	s.prints("run square.cl in.npy -o in.npy", "")
	for name, want := range map[string]string{"bins.npy": "int [2] [0 2]", "in.npy": "float [3 2] [1 4 9 16 25 36]"} {
		a, err := npy.Decode([]byte(s.read(name)))
		if err != nil || fmt.Sprintf("%s %v %v", a.Type.OpenCL, a.Shape, a.Data) != want {
			t.Errorf("%s: got %v, %v; want %s", name, a, err, want)
		}
	}
	s.fails("run several.cl -k shift in.npy 1,1", 1, "in.npy: element 0: 1 is a float, and int takes only integers")
}

func TestRunKeepsJSONValidWhenAKernelPrints(t *testing.T) {
	s := newShell(t, map[string]string{"loud.cl": `kernel void loud(global int* x) { printf("x is %d", x[0]++); }`})
	for _, isolation := range []string{"GOCL_ISOLATE=", "GOCL_ISOLATE=0"} {
		_, stdout, stderr := s.with(isolation).run("run -json loud.cl 7")
		if stdout != `{"Results":{"x":{"Shape":[1],"Type":"int","Values":[8]}}}`+"\n" {
			t.Errorf("%s: got %q", isolation, stdout)
		}
		s.holds(stderr, "x is 7")
	}
	s.holds(s.succeeds("run loud.cl 7"), "x is 7")
}

func TestRunNamesFormatsThatItDoesNotRead(t *testing.T) {
	s := runShell(t)
	s.write("data.csv", "1,2\n")
	s.write("zipped.npy", "PK\x03\x04")
	s.write("phone.jpg", "\x00\x00\x00\x18ftypheic")
	s.fails("run square.cl data.csv", 1, "data.csv is a CSV table", `numpy.loadtxt("data.csv", delimiter=",")`)
	s.fails("run square.cl zipped.npy", 1, "zipped.npy is a NumPy .npz archive", "unpack it")
	s.fails("run square.cl square.cl", 1, "square.cl is a file of no known format")
	s.fails("run square.cl absent.npy", 1, "open absent.npy")
	s.fails("run images.cl -k invert phone.jpg nearest", 1, "phone.jpg is a HEIF image", "magick")
}

func TestRunExplainsWrongArguments(t *testing.T) {
	s := runShell(t)
	s.fails("run several.cl", 2, "choose one of", "tally")
	s.fails("run square.cl -k cube", 1, "cube", "square")
	s.fails("run square.cl", 1, "argument 1 (in float*): missing", "square(global const float* in, global float* out)")
	s.fails("run square.cl 1 2 3", 1, "too many arguments")
	s.fails("run square.cl 1,2 3", 1, "in has 2 elements and out has 1")
	s.fails("run square.cl data", 1, `"data" is not a number`, ".npy file")
	s.fails("run square.cl 1,,2", 1, "a number is missing")
	s.fails("run square.cl 1e39", 1, "does not fit in float")
	s.fails("run square.cl zeros:9999999x9999999x9999999", 1, "largest buffer")
	s.fails("run square.cl 1 -o out.png", 2, "must end in .npy")
	s.fails("run square.cl 1 -o in=x.npy", 2, "writes no parameter named in")
	s.fails("run several.cl -k tally -1", 1, "-1 does not fit in uchar")
	s.fails("run several.cl -k shift 1,2,3 1,1", 1, "got 3 numbers, but each element takes 2")
	s.fails("run several.cl -k groups null", 1, "set -grid")
	s.fails("run several.cl -k boxes 1", 1, "gocl help gen")
}

func TestRunLeavesNoPartialFile(t *testing.T) {
	s := runShell(t)
	s.write("old.npy", "precious")
	s.write("folder.npy/file", "")
	before, _ := os.ReadDir(s.dir)
	s.fails("run square.cl 1,2,3 -group 2 -o old.npy", 1)
	s.fails("run square.cl 1 -o folder.npy", 1, "writing folder.npy")
	s.fails("run square.cl 1 -o absent/out.npy", 1, "writing absent/out.npy")
	if after, _ := os.ReadDir(s.dir); len(after) != len(before) || s.read("old.npy") != "precious" {
		t.Errorf("the folder now holds %v", after)
	}
}
