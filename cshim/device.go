package cshim

// #include "gocl_binding.h"
import "C"

import (
	"strings"
	"time"
	"unsafe"
)

// Device is a gocl_device.
type Device struct{ c *C.gocl_device }

// DeviceInfo is a copy of a gocl_device_info.
type DeviceInfo[Type ~uint32] struct {
	Platform, Index                                              int
	Name, Vendor, Version, CVersion, DriverVersion, PlatformName string
	Type                                                         Type
	ComputeUnits, ClockMHz, MaxGroupSize                         int
	MaxGroupDims                                                 [3]int
	GlobalMemory, MaxAlloc, LocalMemory, ConstantMemory          int64
	MaxImage2D                                                   [2]int
	MaxImage3D                                                   [3]int
	Images, Double, Half, SVM, Pipes, SPIRV, Linker, Compiler    bool
	DeviceQueue, PartialGroups                                   bool
	MaxSubDevices                                                int
	Extensions, BuiltinKernels                                   []string
	Default                                                      bool
}

func ints(c [3]C.uint64_t) [3]int { return [3]int{int(c[0]), int(c[1]), int(c[2])} }

func infoOf[Type ~uint32](c *C.gocl_device_info) DeviceInfo[Type] {
	has := func(feature C.uint32_t) bool { return c.features&feature != 0 }
	return DeviceInfo[Type]{
		Platform: int(c.platform), Index: int(c.index), Type: Type(c._type), Default: c.is_default != 0,
		Name: C.GoString(c.name), Vendor: C.GoString(c.vendor), PlatformName: C.GoString(c.platform_name),
		Version: C.GoString(c.version), CVersion: C.GoString(c.c_version), DriverVersion: C.GoString(c.driver_version),
		ComputeUnits: int(c.compute_units), ClockMHz: int(c.clock_mhz), MaxSubDevices: int(c.max_sub_devices),
		MaxGroupSize: int(c.max_group_size), MaxGroupDims: ints(c.max_group_dims),
		GlobalMemory: int64(c.global_memory), MaxAlloc: int64(c.max_alloc),
		LocalMemory: int64(c.local_memory), ConstantMemory: int64(c.constant_memory),
		MaxImage2D: [2]int{int(c.max_image_2d[0]), int(c.max_image_2d[1])}, MaxImage3D: ints(c.max_image_3d),
		Images: has(C.GOCL_HAS_IMAGES), Double: has(C.GOCL_HAS_DOUBLE), Half: has(C.GOCL_HAS_HALF),
		SVM: has(C.GOCL_HAS_SVM), Pipes: has(C.GOCL_HAS_PIPES), SPIRV: has(C.GOCL_HAS_SPIRV), Linker: has(C.GOCL_HAS_LINKER),
		Compiler:    has(C.GOCL_HAS_COMPILER),
		DeviceQueue: has(C.GOCL_HAS_DEVICE_QUEUE), PartialGroups: has(C.GOCL_HAS_PARTIAL_GROUPS),
		Extensions:     strings.Fields(C.GoString(c.extensions)),
		BuiltinKernels: strings.FieldsFunc(C.GoString(c.builtin_kernels), func(r rune) bool { return r == ';' }),
	}
}

// Devices is gocl_devices.
func Devices[Type ~uint32]() ([]DeviceInfo[Type], error) {
	noteEnvironment()
	var count C.uint32_t
	if err := take(C.gocl_devices(nil, 0, &count)); err != nil {
		return nil, err
	}
	all := make([]C.gocl_device_info, count)
	err := take(C.gocl_devices(&all[0], count, &count))
	infos := make([]DeviceInfo[Type], count)
	for i := range all {
		infos[i] = infoOf[Type](&all[i])
	}
	return infos, err
}

// Describe is gocl_device_describe.
func Describe[Type ~uint32](d Device) DeviceInfo[Type] {
	return infoOf[Type](C.gocl_device_describe(d.c))
}

// OpenOptions is a gocl_open_options.
type OpenOptions struct {
	Types           uint32
	Name, CacheDir  string
	ByIndex         bool
	Platform, Index int
	MemoryBudget    int64
	Isolated        bool
	TimeLimit       time.Duration
	Check           bool
	Shared          bool // Context and ID are another library's
	Context, ID     uintptr
}

// Open is gocl_device_open, gocl_device_open_isolated or gocl_device_from_raw.
func Open(o OpenOptions) (d Device, err error) {
	noteEnvironment()
	var a arena
	defer a.reset()
	options := C.gocl_open_options{
		types: C.uint32_t(o.Types), name: a.text(o.Name), cache_dir: a.text(o.CacheDir), memory_budget: C.uint64_t(o.MemoryBudget),
		by_index: flag(o.ByIndex), platform: C.int64_t(o.Platform), index: C.int64_t(o.Index),
	}
	switch {
	case o.Shared:
		err = take(C.gocl_device_from_raw(C.uintptr_t(o.Context), C.uintptr_t(o.ID), &options, &d.c))
	case o.Isolated:
		err = take(C.gocl_device_open_isolated(&options, C.int64_t(o.TimeLimit), &d.c))
	default:
		err = take(C.gocl_device_open(&options, &d.c))
	}
	if o.Check {
		C.gocl_device_check(d.c)
	}
	return d, err
}

// IsolatesAll is gocl_isolates_all.
func IsolatesAll() bool { return C.gocl_isolates_all() != 0 }

// IsIsolated is gocl_device_is_isolated.
func (d Device) IsIsolated() bool { return C.gocl_device_is_isolated(d.c) != 0 }

// Partition is gocl_device_partition.
func (d Device) Partition(computeUnits int) ([]Device, error) {
	parts := make([]Device, C.gocl_device_describe(d.c).compute_units)
	var count C.uint32_t
	err := take(C.gocl_device_partition(d.c, C.int64_t(computeUnits), &parts[0].c, &count))
	return parts[:count], err
}

// Query is gocl_device_query. It gives a string, a bool, a uint64 or a []uint64.
func (d Device) Query(name string) (any, error) {
	var a arena
	defer a.reset()
	var answer C.gocl_answer
	if err := take(C.gocl_device_query(d.c, a.text(name), &answer)); err != nil {
		return nil, err
	}
	switch {
	case answer.text != nil:
		return takeText(answer.text), nil
	case answer.is_list != 0:
		return unsafe.Slice((*uint64)(unsafe.Pointer(&answer.numbers)), answer.count), nil
	case answer.is_bool != 0:
		return answer.numbers[0] != 0, nil
	}
	return uint64(answer.numbers[0]), nil
}

// SharesMemory is gocl_device_shares_memory.
func (d Device) SharesMemory() bool { return C.gocl_device_shares_memory(d.c) != 0 }

// The quirks that algo's kernels allow for.
const (
	RunsPTX                   = C.GOCL_QUIRK_RUNS_PTX
	WidensTrueTo255           = C.GOCL_QUIRK_WIDENS_TRUE_TO_255
	LimitsLoopsAndLocalMemory = C.GOCL_QUIRK_LIMITS_LOOPS_AND_LOCAL_MEMORY
)

// Quirks is gocl_device_quirks.
func (d Device) Quirks() int { return int(C.gocl_device_quirks(d.c)) }

// Flush is gocl_device_flush.
func (d Device) Flush() { C.gocl_device_flush(d.c) }

// Raw is gocl_device_raw.
func (d Device) Raw() uintptr { return uintptr(C.gocl_device_raw(d.c)) }

// RawContext is gocl_context_raw.
func (d Device) RawContext() uintptr { return uintptr(C.gocl_context_raw(d.c)) }

// IsBusy is gocl_device_is_busy.
func (d Device) IsBusy() bool { return C.gocl_device_is_busy(d.c) != 0 }

// Share is gocl_device_share.
func (d Device) Share() (Device, error) {
	if other := C.gocl_device_share(d.c); other != nil {
		return Device{other}, nil
	}
	return Device{}, &Error{Code: ErrorOutOfMemory, Message: "out of memory"}
}

// Release is gocl_device_release.
func (d Device) Release() { C.gocl_device_release(d.c) }

// CacheDir is gocl_cache_dir.
func CacheDir() (string, error) {
	var path *C.char
	err := take(C.gocl_cache_dir(&path))
	return takeText(path), err
}
