package algo

import (
	"errors"
	"io"
	"sync"
	"weak"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/private"
)

// A deviceState is what is kept for a device between calls. It is closed with the device.
type deviceState struct {
	shape    shape
	isolated bool

	mutex sync.Mutex
	// kernels saves writing and hashing the source on each call. It follows the device's cache of programs.
	kernels map[string]*gocl.Kernel
	// spares are small scratch buffers of finished jobs. They save a small call two trips into the engine for each.
	// The pointers are weak, so a garbage collection returns them to the pool.
	spares []weak.Pointer[operand]
	closed bool
}

func stateOf(dev *gocl.Device) *deviceState {
	state, ok := private.StateOf(dev, func() io.Closer {
		info := dev.Info()
		return &deviceState{shape: shapeFor(&info, private.QuirksOf(dev)), isolated: dev.IsIsolated(), kernels: map[string]*gocl.Kernel{}}
	}).(*deviceState)
	if !ok {
		return &deviceState{shape: serialShape, closed: true}
	}
	return state
}

func (s *deviceState) Close() (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, kernel := range s.kernels {
		err = errors.Join(err, kernel.Close())
	}
	for _, spare := range s.spares {
		if o := spare.Value(); o != nil {
			err = errors.Join(err, o.arg.(buffer).Close())
		}
	}
	s.kernels, s.spares, s.closed = nil, nil, true
	return err
}

func (s *deviceState) findKernel(key []byte) *gocl.Kernel {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.kernels[string(key)]
}

// keepKernel returns the kernel to use. Those that it drops may be in use, so the garbage collector closes them.
func (s *deviceState) keepKernel(key string, kernel *gocl.Kernel) *gocl.Kernel {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if kept := s.kernels[key]; kept != nil || s.closed {
		_ = kernel.Close()
		return kept
	}
	for other, kept := range s.kernels {
		if !private.IsCached(kept) {
			delete(s.kernels, other)
		}
	}
	s.kernels[key] = kernel
	return kernel
}

var shared struct {
	sync.Mutex
	dev *gocl.Device
}

// defaultDevice does not remember a failure, which may pass.
func defaultDevice() (dev *gocl.Device, err error) {
	shared.Lock()
	defer shared.Unlock()
	if shared.dev == nil {
		shared.dev, err = gocl.Open()
	}
	return shared.dev, err
}

// forgetDevice has the next call open the default device afresh, if that is the one that was lost.
func forgetDevice(lost *gocl.Device) {
	shared.Lock()
	defer shared.Unlock()
	if shared.dev == lost {
		shared.dev = nil
	}
}
