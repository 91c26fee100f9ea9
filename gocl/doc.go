// Package gocl runs OpenCL kernels as if they were Go functions. There are three ways to use it, and each
// gives more control than the one before:
//
//   - [Execute], [ExecuteAs] and [ExecuteImage] take a kernel's source and Go values, and return the result.
//   - [Open] returns a [Device]. Build a [Program] on it, take a [Kernel] from the program, and run the kernel
//     over a [Grid] of work-items. Its data can be in slices, or stay on the device in a [Buffer] or an [Image].
//   - A [Queue] runs launches and transfers in the background. Each is a [Command], and can wait for the
//     [Event] of another.
//
// Every object is safe for concurrent use. You may call Close at any time and more than once. If you forget
// to, the garbage collector closes the object.
//
// # Arguments
//
// Each argument is checked against the kernel's signature before anything runs. A wrong argument gives an
// [ArgError].
//
//	Parameter          Argument
//	int, uint, ...     any Go integer whose value fits
//	float, double      a float32, a float64, or an integer that the type holds exactly
//	float4, int2, ...  an array such as [4]float32, or a vector type such as Float4
//	a struct           a Go struct with the same layout (see Typedef)
//	global T*          []T, In(s), Out(s), *Buffer[T] or Null
//	local T*           Local[T](n)
//	image2d_t, ...     an image.Image or an *Image
//	sampler_t          a Sampler
//	pipe T             a *Pipe[T]
//
// # Environment
//
//	GOCL_DEVICE           chooses the default device: gpu, cpu, platform:index, or part of a name
//	GOCL_CACHE            names the folder that caches compiled programs; off disables that cache
//	GOCL_MEMORY           limits the memory used on each device, in bytes or as 512M or 2G
//	GOCL_ISOLATE=1        runs each device's driver in a worker process, as Isolated does
//	GOCL_CHECK=1          reports a kernel's write outside a slice or buffer as an error
//	GOCL_COPY_THREADS     sets the number of threads that share a large copy
//	GOCL_INLINE_IMAGES=0  turns off the fast path for image kernels on a CPU
//	GOCL_LOADER           names the OpenCL library to load in place of the system's
package gocl
