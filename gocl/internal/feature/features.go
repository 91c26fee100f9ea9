package feature

import "regexp"

// A feature is something that a device may lack, and the signs of a source that uses it.
type feature struct {
	name, title string
	inError     *regexp.Regexp
	inLine      *regexp.Regexp // that an error points to, for a compiler that does not even know the word
	inVersion2  bool           // OpenCL C 2.0 added it, and 3.0 made it optional
}

const (
	images    = "__opencl_c_images"
	subGroups = "cl_khr_subgroups"
	halves    = "cl_khr_fp16"
	version2  = "OpenCL C 2.0"
)

var re = regexp.MustCompile

// called matches the names of functions or types, in a compiler's quotes or mangled in a linker's message.
func called(names string) string { return `(?:['"](?:_cl_)?|\b_Z\d+)(?:` + names + `)` }

var features = []feature{
	{name: "cl_khr_fp64", title: "double precision", inError: re(`(?i)\b(?:convert_|as_)?double\d*\b|_fp64\b`)},
	{name: halves, title: "half precision", inError: re(`\bhalf\d*'|'(?:convert|as)_half|_fp16\b|(?i:\bhalf.precision)`)},
	{name: images, title: "images", inError: re(images + `|\b(?:image[123]d\w*|sampler)_t\b|` + called(`(?:read|write)_image|get_image_`))},
	{name: "cl_khr_3d_image_writes", title: "writes to 3D images", inError: re(`_3d_image_writes|write_only image3d_t`)},
	{name: "cl_khr_depth_images", title: "depth images", inLine: re(`\bimage2d(?:_array)?_depth_t\b`)},
	{name: "cl_khr_gl_msaa_sharing", title: "multisample images", inLine: re(`\bimage2d\w*_msaa\w*_t\b`)},
	{name: "cl_khr_int64_base_atomics", title: "64-bit atomics", inError: re(called(`atom_(?:add|sub|xchg|inc|dec|cmpxchg)|atomic_u?long\b`))},
	{name: "cl_khr_int64_extended_atomics", title: "64-bit atomic minimum, maximum and logic", inError: re(called(`atom_(?:min|max|and|or|xor)`))},
	{name: subGroups, title: "sub-groups", inError: re(called(`sub_group_(?:all|any|barrier|broadcast|reduce_|scan_)|get_\w*sub_group`))},
	{name: "cl_khr_subgroup_shuffle", title: "sub-group shuffles", inError: re(called(`sub_group_shuffle`))},
	{name: "cl_khr_subgroup_ballot", title: "sub-group ballots", inError: re(called(`sub_group_(?:inverse_)?ballot`))},
	{name: "cl_intel_subgroups", title: "Intel's sub-group functions", inError: re(called(`intel_sub_group_`))},
	{
		name: "__opencl_c_pipes", title: "pipes", inVersion2: true,
		inError: re(called(`pipe'|(?:reserve_|commit_)?(?:read|write)_pipe|get_pipe_|reserve_id_t`)),
		inLine:  re(`(?:read|write)_only\s+pipe\b|[(,]\s*pipe\s+\w`),
	},
	{
		name: "__opencl_c_generic_address_space", title: "the generic address space", inVersion2: true,
		inError: re(called(`(?:__)?generic'|to_(?:global|local|private)\b`) +
			`|(?:of type|assigning.* to|initializing|to type) '[^']*__private [^'*]+\*.*changes address space`),
	},
	{
		name: "__opencl_c_device_enqueue", title: "device-side enqueue", inVersion2: true,
		inError: re(`_enqueue_kernel|blocks support disabled|` + called(`enqueue_kernel|get_default_queue|ndrange_(?:t|[123]D)|(?:queue|clk_event)_t\b`)),
	},
	{
		name: "__opencl_c_work_group_collective_functions", title: "work-group functions", inVersion2: true,
		inError: re(called(`work_group_(?:all|any|broadcast|reduce_|scan_)`)),
	},
	{
		name: "__opencl_c_program_scope_global_variables", title: "program-scope variables", inVersion2: true,
		inError: re(`(?:program scope|static local|extern) variable must reside in (?:the )?constant|function cannot be declared static`),
	},
	{name: "__opencl_c_read_write_images", title: "read_write images", inVersion2: true, inError: re(`read_write'.* prior to`)},
	{
		name: "__opencl_c_atomic_order_seq_cst", title: "sequentially consistent atomics", inVersion2: true,
		inError: re(called(`memory_order_seq_cst|atomic_(?:load|store|exchange|fetch_[a-z]+|compare_exchange_[a-z]+)'`)),
	},
	{
		name: "__opencl_c_atomic_order_acq_rel", title: "acquire and release atomics", inVersion2: true,
		inError: re(called(`memory_order_(?:acq|release)`)),
	},
	{name: "__opencl_c_atomic_scope_device", title: "device-wide atomics", inVersion2: true, inError: re(called(`memory_scope_device`))},
	{
		name: version2, title: "newer types and functions", inVersion2: true,
		inError: re(`(?:type name|undeclared identifier|declaration of function) ` +
			called(`atomic_(?:u?int|float|flag|init|\w+_explicit)'|work_group_barrier|get_(?:global|local)_linear_id|get_enqueued_local_size|ctz'`)),
	},
}
