// The seam. An isolated device's OpenCL handles are proxies, and `api` sends calls on them to its worker, so
// the rest of the engine is the same either way. Such a call throws GOCL_ERROR_DEVICE_LOST if the worker has
// ended, except that a wait returns a failure and a release does nothing.
//
// A platform, a device, a context and a sampler are made again in each new worker. All else dies with its
// own.
#pragma once

#include "isolate/supervisor.h"

namespace gocl {

// clGetPlatformIDs, in the supervisor's worker.
cl_int list_isolated_platforms(Supervisor& supervisor, cl_uint capacity, cl_platform_id* platforms,
                               cl_uint* count);
// The event's status, once it is over or `patience` is. If it is complete, it has been waited for too.
cl_int poll_in_worker(cl_event event, Nanos patience);
// os::finds_linker, in whichever process has the driver.
bool finds_linker(cl_platform_id platform);
// Null for the driver's own handles, and those that are made again.
Worker* worker_of(const void* handle);

inline bool is_dead(const void* handle) { return is_proxy(handle) && worker_of(handle)->has_ended(); }

// clSetKernelArg with a buffer, an image or a sampler, which a worker could not tell from a number.
void set_object_argument(cl_kernel kernel, cl_uint index, void* object);

}  // namespace gocl
