package feature

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

var (
	bare = describe(gocl.DeviceInfo{Name: "Bare", CVersion: "OpenCL C 1.2 "}, "", "")
	old  = describe(gocl.DeviceInfo{Name: "Old", CVersion: "OpenCL C 2.0 ", Images: true, Extensions: []string{halves}}, "", "")
	some = describe(gocl.DeviceInfo{Name: "Some", CVersion: "OpenCL C 1.2 ", Images: true},
		"OpenCL C 3.0.0;OpenCL C 1.2.0", "__opencl_c_int64 3.0.0;__opencl_c_generic_address_space 3.0.0")
)

func TestNeeds(t *testing.T) {
	const (
		toPrivate = "error: passing '__global int *__private' to parameter of type '__private int *' changes address space of pointer"
		typo      = "error: use of undeclared identifier 'double_it'"
	)
	for _, c := range []struct {
		device           Device
		flags, log, want string
	}{
		{bare, "", "error: use of type 'double' requires cl_khr_fp64 support\nerror: unknown type name 'double4'",
			"the source needs double precision (cl_khr_fp64), which Bare lacks"},
		{bare, "", "error: declaring variable of type '__private half' is not allowed", "(cl_khr_fp16), which Bare lacks"},
		{old, "", "error: declaring variable of type '__private half' is not allowed", "add #pragma OPENCL EXTENSION cl_khr_fp16 : enable"},
		{bare, "", "error: use of type '__read_only image2d_t' requires __opencl_c_images support", "images (__opencl_c_images), which Bare lacks"},
		{bare, "", "error: unknown type name 'atomic_int'", "(OpenCL C 2.0), which Bare lacks"},
		{some, "", "error: unknown type name 'atomic_int'", "build with -flags -cl-std=CL3.0"},
		{bare, "", toPrivate, "(__opencl_c_generic_address_space), which Bare lacks"},
		{some, "", toPrivate, "build with -flags -cl-std=CL3.0"},
		{old, "", "error: use of undeclared identifier 'write_pipe'", "pipes (__opencl_c_pipes): build with -flags -cl-std=CL2.0"},
		{some, "", "error: use of undeclared identifier 'sub_group_reduce_add'; did you mean 'work_group_reduce_add'?", "(cl_khr_subgroups), which Some lacks"},
		{some, "-cl-std=CL2.0", "Cannot find symbol _Z17get_default_queuev in kernel library", "(__opencl_c_device_enqueue), which Some lacks"},
		{some, "-cl-std=CL1.2 -cl-std=CL2.0", "invalid value", "OpenCL C 2.0, which Some lacks: it has 1.1, 1.2, 3.0"},
		{some, "-cl-std=CLC++", "", "(cl_ext_cxx_for_opencl), which Some lacks"},
		{some, "", "warning: unsupported OpenCL extension 'cl_amd_media_ops' - ignoring\nerror: use of undeclared identifier 'amd_pack'",
			"enables the extension cl_amd_media_ops, which Some lacks"},
		{some, "", `error: "this needs cl_nv_pragma_unroll"`, "the extension cl_nv_pragma_unroll, which Some lacks"},

		{bare, "", "warning: unsupported OpenCL extension 'cl_khr_fp64' - ignoring\n" + typo, ""},
		{bare, "", "error: passing '__global half *' to parameter of type '__local float *' changes address space of pointer", ""},
		{some, "", "error: no matching function for call to 'read_imagef'", ""},
		{some, "-cl-std=CL2.0", typo, ""},
		{some, "-cl-std=CL2.0", "Cannot find symbol mine in kernel library", ""},
		{old, "-cl-std=CL2.0", "error: no matching function for call to 'work_group_reduce_add'", ""},
	} {
		failure := &gocl.BuildError{Log: c.log}
		for line := range strings.SplitSeq(c.log, "\n") {
			if severity, message, ok := strings.Cut(line, ": "); ok {
				failure.Diagnostics = append(failure.Diagnostics, gocl.Diagnostic{Severity: severity, Message: message})
			}
		}
		needs := c.device.Needs(failure, c.flags)
		if len(needs) != min(len(c.want), 1) || c.want != "" &&
			(!strings.HasSuffix(needs[0].Message, c.want) || needs[0].Lacking != strings.Contains(c.want, "lacks")) {
			t.Errorf("%s on %s: got %v, want %q", c.log, c.device.Name, needs, c.want)
		}
	}
}

func TestAWordThatTheCompilerDoesNotKnowIsFoundInItsLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "k.cl")
	if err := os.WriteFile(path, []byte("int (; // read_only pipe\nkernel void k(write_only pipe int p) {}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range []int{0, 0, 1, 0} {
		failure := &gocl.BuildError{Diagnostics: []gocl.Diagnostic{{File: path, Line: line, Severity: "error", Message: "expected ')'"}}}
		if needs := bare.Needs(failure, ""); len(needs) != want {
			t.Errorf("line %d: got %v", line, needs)
		}
	}
}
