package gocl

import (
	"strings"

	"github.com/gocl/gocl/cshim"
)

// DeviceType is a kind of device. Several may be joined with |.
type DeviceType uint32

// The kinds of device.
const (
	CPU DeviceType = 2 << iota
	GPU
	Accelerator
	Custom
)

// String gives "CPU", "GPU" and so on, joined by |.
func (t DeviceType) String() string {
	var names []string
	for i, name := range []string{"CPU", "GPU", "Accelerator", "Custom"} {
		if t&(CPU<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "|")
}

// DeviceInfo describes a device. [Device.Query] answers anything else.
type DeviceInfo struct {
	Platform, Index int // as Execute and WithIndex take them

	Name, Vendor, Version, CVersion, DriverVersion, PlatformName string

	Type                                 DeviceType
	ComputeUnits, ClockMHz, MaxGroupSize int
	MaxGroupDims                         [3]int

	GlobalMemory, MaxAlloc, LocalMemory, ConstantMemory int64 // in bytes

	MaxImage2D [2]int
	MaxImage3D [3]int

	Images, Double, Half, SVM, Pipes, SPIRV, Linker bool // what it supports
	Compiler                                        bool // it is available, and builds OpenCL C 1.2
	DeviceQueue                                     bool // kernels may enqueue kernels
	PartialGroups                                   bool // from OpenCL C 2.0 on, a group need not divide the grid

	MaxSubDevices              int
	Extensions, BuiltinKernels []string
	Default                    bool // in Devices: whether Open() chooses it
}

// opening admits one goroutine at a time to the drivers' start-up, which is slow and serial anyway.
var opening = newSlots(1)

// Devices lists the devices of every platform. With none it returns [ErrNoDevice] and the remedy.
// A platform or device whose driver fails is left out, and the others keep their indexes.
func Devices() ([]DeviceInfo, error) {
	infos, err := within(opening, cshim.Devices[DeviceType])
	if err != nil {
		return nil, translate(err)
	}
	return mapSlice(infos, func(info cshim.DeviceInfo[DeviceType]) DeviceInfo { return DeviceInfo(info) }), nil
}
