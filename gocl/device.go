package gocl

import (
	"fmt"
	"slices"
	"time"

	"github.com/gocl/gocl/cshim"
)

// Device is an opened device, with its own context, memory pool and program cache. Objects of two
// Devices do not mix, so open one and share it.
type Device struct {
	handle *handle[cshim.Device]
	info   DeviceInfo
	calls  *slots
	makers *slots // for what makes an object, which must not wait behind kernels
	svm    svmBuffers
	algo   algoState
}

// callSlots is how many blocking calls a device takes at once. A CPU needs one for each core, in case
// they are single tasks. On a GPU more than six only fight over the driver's lock.
func callSlots(info *DeviceInfo) int {
	if info.Type&CPU != 0 {
		return min(max(info.ComputeUnits, 8), 32)
	}
	return 6
}

// Option changes what [Open] chooses, or how the device behaves.
type Option func(*openOptions)

type openOptions struct {
	cshim.OpenOptions
	err error
}

// WithType asks for a device of any of the given types, such as GPU|CPU.
func WithType(types DeviceType) Option { return func(o *openOptions) { o.Types = uint32(types) } }

// WithName asks for a device whose name, vendor or platform contains part, in any case.
func WithName(part string) Option { return func(o *openOptions) { o.Name = part } }

// WithIndex asks for a device by its place in [Devices].
func WithIndex(platform, device int) Option {
	return func(o *openOptions) { o.ByIndex, o.Platform, o.Index = true, platform, device }
}

// WithMemoryBudget limits the bytes that buffers, images and running calls may hold on the device.
// The default is GOCL_MEMORY, such as 2G, else all of its memory.
func WithMemoryBudget(bytes int64) Option {
	return func(o *openOptions) {
		if o.MemoryBudget = bytes; bytes <= 0 {
			o.err = invalid("a memory budget must be positive, not %d", bytes)
		}
	}
}

// WithCacheDir keeps built programs in dir instead of [CacheDir].
func WithCacheDir(dir string) Option { return func(o *openOptions) { o.CacheDir = dir } }

// WithoutCache keeps built programs off the disk.
func WithoutCache() Option { return WithCacheDir("off") }

// WithCheck turns a kernel's overrun of a slice or buffer into an error, as GOCL_CHECK=1 does for every device.
// Each argument is then copied, so it is for tests.
func WithCheck() Option { return func(o *openOptions) { o.Check = true } }

// Isolated runs the driver in a worker process, so that no kernel, compiler or driver can end this one.
// GOCL_ISOLATE=1 does the same for every [Open] and [Execute]. Except on Linux it is [ErrUnsupported].
//
// If the worker dies, the call that is to blame gets [ErrDeviceLost], and buffers and images lose their contents.
// The device, its programs, kernels and queues go on in a new worker. There is no SVM, and raw handles are 0.
//
// This contains accidents. It is no sandbox for hostile code.
func Isolated() Option { return func(o *openOptions) { o.Isolated = true } }

// WithTimeLimit stops a kernel or a build that has run for d, by ending the worker of an [Isolated] device.
// A driver may compile a kernel at its first launch, which counts.
func WithTimeLimit(d time.Duration) Option {
	return func(o *openOptions) {
		if o.TimeLimit = d; d <= 0 {
			o.err = invalid("a time limit must be positive, not %v", d)
		}
	}
}

// CacheDir gives the folder that holds built programs: GOCL_CACHE, else one in the user's cache folder.
// It is empty if the cache is off.
func CacheDir() string {
	dir, _ := cshim.CacheDir() // empty on failure
	return dir
}

// Open opens the best device that meets the options: a discrete GPU, else any GPU, an accelerator or a
// CPU. One that cannot build OpenCL C 1.2 comes last. If the options choose none, GOCL_DEVICE does.
func Open(opts ...Option) (*Device, error) {
	o := applyOptions(opts)
	if o.err != nil {
		return nil, o.err
	}
	if o.Isolated = o.Isolated || cshim.IsolatesAll(); o.TimeLimit > 0 && !o.Isolated {
		return nil, invalid("a time limit needs the option Isolated")
	}
	if o.Shared && o.Isolated {
		return nil, fmt.Errorf("%w: an isolated device cannot share another library's context", ErrUnsupported)
	}
	raw, err := within(opening, func() (cshim.Device, error) { return cshim.Open(o.OpenOptions) })
	if err != nil {
		return nil, translate(err)
	}
	return newDevice(raw), nil
}

func applyOptions[Options any, F ~func(*Options)](opts []F) *Options {
	o := new(Options)
	for _, opt := range opts {
		if opt != nil {
			opt(o)
		}
	}
	return o
}

func newDevice(raw cshim.Device) *Device {
	info := DeviceInfo(cshim.Describe[DeviceType](raw))
	return &Device{handle: newHandle(raw), info: info, calls: newSlots(callSlots(&info)), makers: newSlots(8)}
}

// orClosed lets a nil pointer act as a closed object, whose handle is nil.
func orClosed[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}

// create calls f, which may block, in a slot.
func create[R any](d *Device, f func(cshim.Device) (R, error)) (R, error) {
	return ask(orClosed(d).handle, "device", func(raw cshim.Device) (R, error) {
		return within(d.makers, func() (R, error) { return f(raw) })
	})
}

// Info describes the device.
func (d *Device) Info() DeviceInfo {
	info := orClosed(d).info
	info.Extensions, info.BuiltinKernels = slices.Clone(info.Extensions), slices.Clone(info.BuiltinKernels)
	return info
}

// SharesMemory reports whether kernels run on the host's own memory, so that slices need no copy.
// It is false for an integrated GPU, which uses only large slices and images in place.
func (d *Device) SharesMemory() bool { return peek(orClosed(d).handle, cshim.Device.SharesMemory) }

// IsIsolated reports whether the driver runs in a worker process: see [Isolated].
func (d *Device) IsIsolated() bool { return peek(orClosed(d).handle, cshim.Device.IsIsolated) }

// Query answers a device or platform query by its OpenCL name, such as "CL_DEVICE_MAX_SAMPLERS".
// The answer is a string, a bool, a uint64 or a []uint64.
func (d *Device) Query(name string) (any, error) {
	return ask(orClosed(d).handle, "device", func(raw cshim.Device) (any, error) { return raw.Query(name) })
}

// Partition divides the device into as many sub-devices of computeUnits each as it has room for.
func (d *Device) Partition(computeUnits int) ([]*Device, error) {
	parts, err := create(d, func(raw cshim.Device) ([]cshim.Device, error) { return raw.Partition(computeUnits) })
	return mapSlice(parts, newDevice), err
}

// Handle gives the cl_device_id, for other OpenCL libraries. Like every raw handle, it is valid until
// its object is closed or unreachable, unless it is retained, and is 0 on an [Isolated] device.
func (d *Device) Handle() uintptr { return peek(orClosed(d).handle, cshim.Device.Raw) }

// ContextHandle gives the cl_context.
func (d *Device) ContextHandle() uintptr { return peek(orClosed(d).handle, cshim.Device.RawContext) }

// Close lets go of the device. Programs, kernels, buffers and queues made from it keep working, and it is freed
// when the last of them is closed.
func (d *Device) Close() error {
	h := orClosed(d).handle
	if h.acquire() {
		h.close()
		d.algo.close()
		if !h.raw.IsBusy() { // NVIDIA frees memory only between kernels, and a cancelled one may never end
			h.raw.Flush()
		}
		h.release()
	}
	return nil
}
