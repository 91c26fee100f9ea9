package cshim

/*
#include "gocl_binding.h"
extern uint32_t goclReadFile(uintptr_t state, char* path, char** bytes, uint64_t* size);
*/
import "C"

import (
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// Program is a gocl_program.
type Program struct{ c *C.gocl_program }

// Kernel is a gocl_kernel.
type Kernel struct{ c *C.gocl_kernel }

// What a program is built from.
const (
	FromSource  = C.GOCL_FROM_SOURCE
	FromFile    = C.GOCL_FROM_FILE
	FromBinary  = C.GOCL_FROM_BINARY
	FromSPIRV   = C.GOCL_FROM_SPIRV
	FromBuiltin = C.GOCL_FROM_BUILTIN
)

// BuildOptions is a gocl_build_options.
type BuildOptions struct {
	From          int
	Native        bool // the input is a driver's binary, and the rest is about Declarations
	Declarations  string
	CompileOnly   bool
	Flags         string
	Defines       [][2]string
	IncludeDirs   []string
	SpecConstants []SpecConstant
	Read          func(path string) (contents []byte, exists bool)
}

// SpecConstant is a gocl_spec_constant.
type SpecConstant struct {
	ID    uint32
	Value []byte
}

type reader struct {
	read  func(string) ([]byte, bool)
	arena arena
}

//export goclReadFile
func goclReadFile(state C.uintptr_t, path *C.char, bytes **C.char, size *C.uint64_t) C.uint32_t {
	r := cgo.Handle(state).Value().(*reader)
	r.arena.reset()
	contents, exists := r.read(C.GoString(path))
	*bytes, *size = (*C.char)(r.arena.bytes(len(contents))), C.uint64_t(len(contents))
	copy(unsafe.Slice((*byte)(unsafe.Pointer(*bytes)), len(contents)), contents)
	return flag(exists)
}

// Build is gocl_begin_build, or gocl_begin_build_native. The reader may be called on any thread.
func (d Device) Build(input string, o *BuildOptions, cancellable bool) Pending[Program] {
	a := new(arena)
	defines := allocate[C.gocl_define](a, len(o.Defines))
	for i, define := range o.Defines {
		defines[i] = C.gocl_define{name: a.text(define[0]), value: a.text(define[1])}
	}
	dirs := allocate[*C.char](a, len(o.IncludeDirs))
	for i, dir := range o.IncludeDirs {
		dirs[i] = a.text(dir)
	}
	constants := allocate[C.gocl_spec_constant](a, len(o.SpecConstants))
	for i, constant := range o.SpecConstants {
		constants[i].id, constants[i].size = C.uint32_t(constant.ID), C.uint32_t(len(constant.Value))
		copy((*[8]byte)(unsafe.Pointer(&constants[i].value))[:], constant.Value)
	}
	options := &allocate[C.gocl_build_options](a, 1)[0]
	*options = C.gocl_build_options{
		from: C.uint32_t(o.From), compile_only: flag(o.CompileOnly), flags: a.text(o.Flags),
		defines: unsafe.SliceData(defines), define_count: C.uint32_t(len(defines)),
		include_dirs: unsafe.SliceData(dirs), include_dir_count: C.uint32_t(len(dirs)),
		spec_constants: unsafe.SliceData(constants), spec_constant_count: C.uint32_t(len(constants)),
	}
	if o.Read != nil {
		r := &reader{read: o.Read}
		state := cgo.NewHandle(r)
		a.undo = append(a.undo, r.arena.reset, state.Delete)
		options.reader, options.reader_state = C.gocl_reader(C.goclReadFile), C.uintptr_t(state)
	}
	bytes, pins := (*C.char)(unsafe.Pointer(unsafe.StringData(input))), new(runtime.Pinner)
	if input != "" {
		pins.Pin(bytes)
		a.undo = append(a.undo, pins.Unpin)
	}
	return begin(a, cancellable, func(p *Program, pending *C.gocl_pending) *C.gocl_error {
		if o.Native {
			var declarations *C.char
			if o.Declarations != "" {
				declarations = a.text(o.Declarations)
			}
			return C.gocl_begin_build_native(d.c, bytes, C.uint64_t(len(input)), declarations, options, &p.c, pending)
		}
		return C.gocl_begin_build(d.c, bytes, C.uint64_t(len(input)), options, &p.c, pending)
	})
}

// Link is gocl_begin_link.
func (d Device) Link(objects []Program, flags string, cancellable bool) Pending[Program] {
	a, first := new(arena), (**C.gocl_program)(unsafe.Pointer(unsafe.SliceData(objects)))
	return begin(a, cancellable, func(p *Program, pending *C.gocl_pending) *C.gocl_error {
		return C.gocl_begin_link(d.c, first, C.uint32_t(len(objects)), a.text(flags), &p.c, pending)
	})
}

// Source is the source in gocl_program_describe.
func (p Program) Source() string { return C.GoString(C.gocl_program_describe(p.c).source) }

// Log is the log in gocl_program_describe.
func (p Program) Log() Log { return logOf(&C.gocl_program_describe(p.c).log) }

// Kernels names the kernels in gocl_program_describe.
func (p Program) Kernels() []string {
	info := C.gocl_program_describe(p.c)
	var names []string
	for _, kernel := range unsafe.Slice(info.kernels, info.kernel_count) {
		names = append(names, C.GoString(kernel.name))
	}
	return names
}

// Binary is gocl_program_binary.
func (p Program) Binary() ([]byte, error) {
	var bytes *C.char
	var size C.uint64_t
	if err := take(C.gocl_program_binary(p.c, &bytes, &size)); err != nil {
		return nil, err
	}
	defer C.gocl_free(unsafe.Pointer(bytes))
	return append([]byte(nil), unsafe.Slice((*byte)(unsafe.Pointer(bytes)), size)...), nil
}

// Kernel is gocl_program_kernel.
func (p Program) Kernel(name string) (k Kernel, err error) {
	var a arena
	defer a.reset()
	err = take(C.gocl_program_kernel(p.c, a.text(name), &k.c))
	return k, err
}

// Raw is gocl_program_raw.
func (p Program) Raw() uintptr { return uintptr(C.gocl_program_raw(p.c)) }

// Release is gocl_program_release.
func (p Program) Release() { C.gocl_program_release(p.c) }

// Param is a copy of a gocl_param. Its Type lives as long as the kernel.
type Param struct {
	Name, TypeName string
	Kind           int
	ReadOnly       bool
	Type           Type
}

// Params is the parameters in gocl_kernel_describe.
func (k Kernel) Params() []Param {
	info := C.gocl_kernel_describe(k.c)
	var params []Param
	for _, p := range unsafe.Slice(info.params, info.param_count) {
		params = append(params, Param{C.GoString(p.name), C.GoString(p.type_name), int(p.kind), p.read_only != 0, Type{p._type}})
	}
	return params
}

// KernelLimits is part of a gocl_kernel_info.
type KernelLimits struct {
	MaxGroupSize, GroupMultiple int
	RequiredGroup               [3]int
	LocalMemory, PrivateMemory  int64
}

// Limits is the limits in gocl_kernel_describe.
func (k Kernel) Limits() KernelLimits {
	c := C.gocl_kernel_describe(k.c)
	return KernelLimits{int(c.max_group_size), int(c.group_multiple), ints(c.required_group), int64(c.local_memory), int64(c.private_memory)}
}

// IsCached is gocl_kernel_is_cached.
func (k Kernel) IsCached() bool { return C.gocl_kernel_is_cached(k.c) != 0 }

// Raw is gocl_kernel_raw.
func (k Kernel) Raw() uintptr { return uintptr(C.gocl_kernel_raw(k.c)) }

// Release is gocl_kernel_release.
func (k Kernel) Release() { C.gocl_kernel_release(k.c) }
