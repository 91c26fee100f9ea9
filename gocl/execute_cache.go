package gocl

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"unsafe"
)

type kernelKey struct {
	source, name     string
	platform, device int
}

type cachedKernel struct {
	key    kernelKey
	kernel *Kernel
	// lastResult is the size of the last result, above a hash of the lengths that it came from.
	lastResult atomic.Uint64
}

const shapeBits = 24

// expectedSize gives the size of the last result if the arguments had this shape, else zero.
func (e *cachedKernel) expectedSize(shape uint64) int {
	if last := e.lastResult.Load(); last&(1<<shapeBits-1) == shape>>(64-shapeBits) {
		return int(last >> shapeBits)
	}
	return 0
}

func (e *cachedKernel) noteSize(shape uint64, size int) {
	e.lastResult.Store(uint64(size)<<shapeBits | shape>>(64-shapeBits))
}

// executeCache finds Execute's kernel without reading its source, which only Go can do: a string that is
// kept alive never changes, so its address identifies it. It keeps just the kernels whose programs are in their
// device's cache, so the engine alone sets the bounds.
type executeCache struct {
	byAddress [251]atomic.Pointer[cachedKernel]

	mutex     sync.Mutex
	byContent map[kernelKey]*cachedKernel

	devicesMutex sync.Mutex
	devices      map[[2]int]*Device
}

var kernelCache = executeCache{byContent: map[kernelKey]*cachedKernel{}, devices: map[[2]int]*Device{}}

func (e *executeCache) slot(key *kernelKey) *atomic.Pointer[cachedKernel] {
	hash := uint(uintptr(unsafe.Pointer(unsafe.StringData(key.source)))) + uint(key.platform*7+key.device)
	for i := range len(key.name) {
		hash = hash*31 + uint(key.name[i])
	}
	return &e.byAddress[hash%uint(len(e.byAddress))]
}

// hold gives the key's kernel, held by the call.
func (e *executeCache) hold(c *call, key *kernelKey) (*cachedKernel, error) {
	slot := e.slot(key)
	entry := slot.Load()
	// Strings at one address are equal at once.
	if entry == nil || entry.key != *key {
		e.mutex.Lock()
		if entry = e.byContent[*key]; entry != nil {
			slot.Store(entry)
		}
		e.mutex.Unlock()
	}
	if entry != nil && entry.kernel.handle.acquire() {
		c.held = append(c.held, entry.kernel.handle)
		return entry, nil
	}
	kernel, err := e.build(key)
	if err != nil {
		return nil, err
	}
	entry = &cachedKernel{key: *key, kernel: kernel}
	_, err = hold(c, kernel.handle, "kernel")
	if !e.add(entry) {
		kernel.handle.close()
	}
	return entry, err
}

func (e *executeCache) build(key *kernelKey) (*Kernel, error) {
	device, err := e.open(key.platform, key.device)
	if err != nil {
		return nil, err
	}
	return device.BuildKernel(context.Background(), key.source, key.name)
}

func (e *executeCache) open(platform, index int) (*Device, error) {
	e.devicesMutex.Lock()
	defer e.devicesMutex.Unlock()
	if device := e.devices[[2]int{platform, index}]; device != nil {
		return device, nil
	}
	var choice Option
	if platform != Best || index != Best {
		choice = WithIndex(platform, index)
	}
	device, err := Open(choice)
	if err == nil {
		e.devices[[2]int{platform, index}] = device
	}
	return device, err
}

func (e *executeCache) add(entry *cachedKernel) bool {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for _, other := range e.byContent {
		if !other.kernel.isCached() {
			e.remove(other)
		}
	}
	if e.byContent[entry.key] != nil || !entry.kernel.isCached() {
		return false
	}
	e.byContent[entry.key] = entry
	return true
}

func (e *executeCache) remove(entry *cachedKernel) {
	delete(e.byContent, entry.key)
	for i := range e.byAddress {
		e.byAddress[i].CompareAndSwap(entry, nil)
	}
	entry.kernel.handle.close()
}

// noteFailure forgets a lost device, so that the next call opens it afresh. It returns err.
func (e *executeCache) noteFailure(key *kernelKey, err error) error {
	if !errors.Is(err, ErrDeviceLost) {
		return err
	}
	e.devicesMutex.Lock()
	heals := e.devices[[2]int{key.platform, key.device}].IsIsolated()
	if !heals {
		delete(e.devices, [2]int{key.platform, key.device})
	}
	e.devicesMutex.Unlock()
	if heals {
		return err
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for _, entry := range e.byContent {
		if entry.key.platform == key.platform && entry.key.device == key.device {
			e.remove(entry)
		}
	}
	return err
}
