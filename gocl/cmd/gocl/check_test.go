package main

import (
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

const squareSource = `// Élève au carré.
kernel void square(global const float* in, global float* out) {
  out[get_global_id(0)] = in[get_global_id(0)] * in[get_global_id(0)];
}
`

func TestCheckPrintsSignatures(t *testing.T) {
	const signature = "square(global const float* in, global float* out)\n"
	s := newShell(t, map[string]string{
		"square.cl":   squareSource,
		"le carré.cl": asWindowsSavesIt(squareSource),
		"options.cl":  "#include <types.h>\nkernel void NAME(constant count* a, local float4* b, read_only image2d_t c) {}",
		"a b/types.h": "typedef uint count;",
	})
	s.prints("check square.cl", signature)
	s.prints("check square.cl le~carré.cl", "square.cl: "+signature+"le carré.cl: "+signature)
	s.prints("check -I a~b options.cl -DNAME=f", "f(constant count* a, local float4* b, read_only image2d_t c)\n")

	var files []checkedFile
	s.decodes("check -json square.cl", &files)
	if in := files[0].Kernels[0].Params[0]; !files[0].OK || in.Name != "in" || in.Kind != "global" || in.Type.Size != 4 {
		t.Errorf("got %+v", files)
	}
}

func TestCheckPrintsDiagnosticsThatEditorsFollow(t *testing.T) {
	const header, source = "// é\nint f(void) { return lost; }\n", "#include \"part.h\"\n\nkernel void k() { missing = 1; }\n"
	s := newShell(t, map[string]string{
		"unix/bad.cl": source, "unix/part.h": header,
		"my dos/bad.cl": asWindowsSavesIt(source), "my dos/part.h": asWindowsSavesIt(header),
	})
	s.fails("check unix/bad.cl absent.cl my~dos/bad.cl", 1, "gocl check: cannot read absent.cl",
		"unix/part.h:2:22: error: ", "unix/bad.cl:3:19: error: ", "my dos/part.h:2:22: error: ", "my dos/bad.cl:3:19: error: ")
	s.fails("run unix/bad.cl", 1, "unix/bad.cl:3:19: error: ")

	var files []checkedFile
	s.decodes("check -json unix/bad.cl absent.cl", &files)
	if files[0].OK || files[0].Diagnostics[1].Line != 3 || files[1].OK || files[1].Error == "" {
		t.Errorf("got %+v", files)
	}
}

func TestCheckNamesAMissingFeature(t *testing.T) {
	s := newShell(t, map[string]string{
		"square.cl": squareSource,
		"typo.cl":   "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half* x) { lost = 1; }",
		"half.cl":   "kernel void k(global half4* x) { x[0] *= x[1]; }",
		"pipe.cl":   "kernel void k(write_only pipe int p) {}",
		"vendor.cl": "#pragma OPENCL EXTENSION cl_arm_unheard_of : enable\nkernel void k(global int* x) { *x = arm_unheard_of(); }",
	})
	s.fails("check vendor.cl", 1, "vendor.cl:2:", "gocl check: vendor.cl: the source ", " the extension cl_arm_unheard_of")
	s.fails("run -flags -cl-std=CL9.9 square.cl", 1, "gocl run: square.cl: the flags ask for OpenCL C 9.9, which ", "1.2")

	dev, err := gocl.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	var files []checkedFile
	s.decodes("check -json typo.cl half.cl pipe.cl", &files)
	if len(files[0].Needs) > 0 {
		t.Errorf("a typo is blamed on %v", files[0].Needs)
	}
	for i, has := range map[int]bool{1: dev.Info().Half, 2: dev.Info().Pipes} {
		if f := files[i]; !f.OK && !has && (len(f.Needs) != 1 || !f.Needs[0].Lacking ||
			!strings.Contains(f.Needs[0].Message, strings.TrimSuffix(f.File, ".cl"))) {
			t.Errorf("got %+v", f)
		}
	}
}
