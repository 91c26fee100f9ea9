package gocl

import "github.com/gocl/gocl/cshim"

// Statistics counts what has happened, and what is alive now.
type Statistics struct {
	Launches            int64
	InlineImageLaunches int64 // of those, the ones whose images were plain memory on a CPU
	ColdLaunches        int64 // and the ones for whose group size a CPU driver may have had to compile
	BytesToDevice       int64 // copied; a slice that a kernel uses in place adds nothing
	BytesToHost         int64

	Builds        int64 // runs of the compiler
	CacheHits     int64 // builds that were found in memory
	DiskCacheHits int64
	PoolHits      int64 // allocations that were served by the pool
	PoolMisses    int64

	AllocatedBytes int64 // on devices now, the pool included
	PooledBytes    int64

	Devices, Programs, Buffers, Images, Queues int64 // alive now; cached programs count
	Events                                     int64 // counted for the process only

	BytesRealigned int64 // copied on the device for launches, because a Buffer.Slice starts off the base alignment
}

// Stats gives the figures of the whole process, [Execute]'s devices included.
func Stats() Statistics { return Statistics(cshim.Device{}.Stats()) }

// Stats gives the figures of this device.
func (d *Device) Stats() Statistics { return Statistics(peek(orClosed(d).handle, cshim.Device.Stats)) }
