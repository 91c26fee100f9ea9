// The ICD loader, opened at run time so that a program starts on a host without one.
#pragma once

#include "base/error.h"
#include "base/os.h"

// The calls that enqueue a command come last.
// clang-format off
#define GOCL_REQUIRED_CALLS(X) \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateSubDevices) \
  X(clGetExtensionFunctionAddressForPlatform) X(clCreateContext) X(clReleaseContext) \
  X(clCreateCommandQueue) X(clReleaseCommandQueue) X(clFlush) X(clFinish) X(clCreateBuffer) \
  X(clCreateSubBuffer) X(clCreateImage) X(clGetSupportedImageFormats) X(clReleaseMemObject) \
  X(clCreateSampler) X(clReleaseSampler) X(clCreateProgramWithSource) X(clCreateProgramWithBinary) \
  X(clCreateProgramWithBuiltInKernels) X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) \
  X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel) X(clGetKernelInfo) \
  X(clGetKernelArgInfo) X(clGetKernelWorkGroupInfo) X(clSetKernelArg) X(clReleaseKernel) \
  X(clGetContextInfo) X(clGetMemObjectInfo) X(clGetImageInfo) X(clRetainDevice) X(clRetainContext) \
  X(clRetainMemObject) X(clSetMemObjectDestructorCallback) \
  X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clSetEventCallback) X(clRetainEvent) \
  X(clReleaseEvent) X(clEnqueueNDRangeKernel) X(clEnqueueMarkerWithWaitList) X(clEnqueueReadBuffer) \
  X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) \
  X(clEnqueueCopyBufferRect) X(clEnqueueFillBuffer) X(clEnqueueReadImage) X(clEnqueueWriteImage) \
  X(clEnqueueCopyImage) X(clEnqueueFillImage) X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) \
  X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects)

// Null in a loader for OpenCL 1.2.
#define GOCL_OPTIONAL_CALLS(X) \
  X(clSVMAlloc) X(clSVMFree) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clCreatePipe) \
  X(clCreateProgramWithIL) X(clSetProgramSpecializationConstant) X(clCreateCommandQueueWithProperties)
// clang-format on

// Calls a function that returns a status, or one that takes it last, and throws on failure.
#define GOCL_CALL(name, ...) ::gocl::check(::gocl::api.name(__VA_ARGS__), #name)
#define GOCL_CREATE(name, ...) ::gocl::create(#name, ::gocl::api.name, __VA_ARGS__)
// A clEnqueue* call that waits for no event, as a function of the queue and of where its own event goes.
#define GOCL_COMMAND(name, ...) \
  [&](cl_command_queue queue, cl_event* event) { GOCL_CALL(name, queue, __VA_ARGS__, 0, nullptr, event); }

namespace gocl {

template <class T>
constexpr bool kIsHandle =
    std::is_same_v<T, cl_platform_id> || std::is_same_v<T, cl_device_id> || std::is_same_v<T, cl_context> ||
    std::is_same_v<T, cl_command_queue> || std::is_same_v<T, cl_mem> || std::is_same_v<T, cl_sampler> ||
    std::is_same_v<T, cl_program> || std::is_same_v<T, cl_kernel> || std::is_same_v<T, cl_event>;

// An isolated device's handles are odd numbers: see isolate/proxy.h.
inline bool is_proxy(const void* handle) { return reinterpret_cast<uintptr_t>(handle) % 2 != 0; }

template <class T>
bool names_proxy(T argument) {
  if constexpr (kIsHandle<T>) return is_proxy(argument);
  if constexpr (std::is_same_v<T, const cl_event*> || std::is_same_v<T, const cl_device_id*>)
    return argument != nullptr && is_proxy(*argument);
  return false;
}

// Once it is set, only one thread at a time calls any driver.
inline std::atomic<bool> serializes_calls{false};
inline std::mutex serial_calls;

// An OpenCL function, which is the loader's unless it is called on a proxy.
template <class Function>
struct Entry;
template <class Result, class... Args>
struct Entry<Result(CL_API_CALL*)(Args...)> {
  Result operator()(Args... args) const {
    std::unique_lock lock(serial_calls, std::defer_lock);
    if (serializes_calls.load(std::memory_order_relaxed)) lock.lock();
    return ((names_proxy(args) || ...) ? proxy : direct)(args...);
  }

  Result(CL_API_CALL* direct)(Args...) = nullptr;
  Result(CL_API_CALL* proxy)(Args...) = nullptr;
};

struct Api {
#define GOCL_DECLARE(name) Entry<decltype(&::name)> name;  // NOLINT(bugprone-macro-parentheses)
  GOCL_REQUIRED_CALLS(GOCL_DECLARE)
  GOCL_OPTIONAL_CALLS(GOCL_DECLARE)
#undef GOCL_DECLARE
};

inline constinit Api api;

// Opens GOCL_LOADER, or the system's loader, and fills `api` from it. Not for two threads at once.
void open_loader();

auto create(const char* call, auto function, auto... args) {
  cl_int status = CL_SUCCESS;
  auto object = function(args..., &status);
  check(status, call);
  return object;
}

template <auto Call>
struct Releaser {
  void operator()(auto object) const { (api.*Call)(object); }
};

// Owns one reference to an OpenCL object.
template <class T, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<T>, Releaser<Release>>;

using OwnedContext = Owned<cl_context, &Api::clReleaseContext>;
using OwnedQueue = Owned<cl_command_queue, &Api::clReleaseCommandQueue>;
using OwnedMem = Owned<cl_mem, &Api::clReleaseMemObject>;
using OwnedSampler = Owned<cl_sampler, &Api::clReleaseSampler>;
using OwnedProgram = Owned<cl_program, &Api::clReleaseProgram>;
using OwnedKernel = Owned<cl_kernel, &Api::clReleaseKernel>;
using OwnedEvent = Owned<cl_event, &Api::clReleaseEvent>;

inline OwnedEvent retain_event(cl_event event) {
  GOCL_CALL(clRetainEvent, event);
  return OwnedEvent(event);
}

// The answer of a clGet*Info call, as a T, as bytes or as text.
#define GOCL_INFO(T, name, ...) ::gocl::read_info<T>(#name, ::gocl::api.name, __VA_ARGS__)
#define GOCL_BYTES(name, ...) ::gocl::read_bytes(#name, ::gocl::api.name, __VA_ARGS__)
#define GOCL_TEXT(name, ...) std::string(::gocl::trim(GOCL_BYTES(name, __VA_ARGS__)))

template <class T>
T read_info(const char* call, auto function, auto... args) {
  T value{};
  check(function(args..., sizeof(T), static_cast<void*>(&value), nullptr), call);
  return value;
}

[[gnu::noinline]] std::string read_bytes(const char* call, auto function, auto... args) {
  size_t size = 0;
  check(function(args..., 0, nullptr, &size), call);
  std::string bytes(size, '\0');
  if (size > 0) check(function(args..., size, bytes.data(), nullptr), call);
  return bytes;
}

}  // namespace gocl
