package selftest

import _ "embed" // for the sources

// A check stops through must, need or same if it fails.
type check struct {
	name string
	run  func(*trial)
}

// Without this check, no other can pass.
const firstKernel = "first kernel"

var checks = []check{
	{firstKernel, smallBuffer},
	{"small slices", smallSlices},
	{"large slices", largeSlices},
	{"misaligned slices", misalignedSlices},
	{"overlapping slices", overlappingSlices},
	{"unchanged inputs", unchangedInputs},
	{"zeroed results", zeroedResults},
	{"zeroed buffers", zeroedBuffers},
	{"prime lengths", primeLengths},
	{"large transfers", largeTransfers},
	{"pinned slices", pinnedSlices},
	{"parts of buffers", bufferParts},
	{"mapped buffers", mappedBuffers},
	{"shared virtual memory", sharedVirtualMemory},
	{"fills", fills},
	{"boxes", boxes},
	{"Go images", goImages},
	{"device images", deviceImages},
	{"disk cache", diskCache},
	{"saved binaries", savedBinaries},
	{"chains", chains},
	{"queues", queues},
	{"goroutines", goroutines},
	{"profiled times", profiledTimes},
	{"cancellation", cancellation},
	{"algo sum, scan", sumAndScan},
	{"algo filter, sort", filterAndSort},
}

// A CPU driver compiles each kernel again for each size of work-group, so the checks share a few kernels and lengths.
var (
	//go:embed kernels/buffers.cl
	bufferSource string
	//go:embed kernels/images.cl
	imageSource string
	//go:embed kernels/saved.cl
	savedSource string
)

// Slices of these lengths each travel in another way.
const (
	small  = 1 << 10  // with the command, or in a pooled copy
	medium = 48 << 10 // in place, or over a GPU's bus
	large  = 1 << 19  // in place, or through the staging ring
	prime  = 100_003
)
