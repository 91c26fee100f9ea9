// Package gocl runs OpenCL kernels as if they were Go functions. It has three levels, which share one
// launch path.
//
// One call: [Execute], [ExecuteAs] and [ExecuteImage] take source and Go values, and return the result.
//
// Typed objects: [Open] gives a [Device], which builds a [Program], whose [Kernel] runs over a [Grid] on
// slices, a [Buffer] or an [Image].
//
// Queues: a [Command] is a launch or a transfer as a value. A [Queue] runs it in the background, after
// the events that it waits for.
//
// Every object is safe to share between goroutines. Close may be called at any time and more than once,
// and an object that is forgotten is closed by the garbage collector.
//
// # Arguments
//
// Each argument is checked against the kernel's signature before anything runs; a mistake is an
// [ArgError].
//
//	parameter             argument
//	int, float, ...       any Go integer that it holds exactly; a float32 or float64 for a float or double
//	float4, int2, ...     an array such as [4]float32, or Float4
//	a struct              a struct with the same layout (see Typedef)
//	global T*             []T, In(s), Out(s), *Buffer[T] or Null
//	local T*              Local[T](n)
//	image2d_t, ...        an image.Image or an *Image
//	sampler_t             a Sampler
//	pipe T                a *Pipe[T]
//
// # Environment
//
//	GOCL_DEVICE        what Open chooses: gpu, cpu, platform:index, or part of a name
//	GOCL_CACHE         the folder for built programs, or off
//	GOCL_MEMORY        each device's memory budget, in bytes or as 512M or 2G
//	GOCL_ISOLATE=1     runs every device's driver in a worker process, as Isolated does
//	GOCL_CHECK=1       turns a kernel's overrun of a slice or buffer into an error
//	GOCL_COPY_THREADS  how many threads share a large copy
//	GOCL_INLINE_IMAGES=0  keeps a CPU's image kernels on the driver's own images
//	GOCL_LOADER        the OpenCL library to open, in place of the system's
package gocl
