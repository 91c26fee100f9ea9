// OpenCL's calls in lists, and what is needed to treat them all alike.
#pragma once

#include <tuple>
#include <type_traits>

#include "faulty.h"

// clang-format off
// Calls that put a command in a queue: those that a flag in third place makes blocking, and the others.
#define BLOCKING_COMMANDS(X) \
  X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) \
  X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueMapBuffer) X(clEnqueueMapImage)
#define OTHER_COMMANDS(X) \
  X(clEnqueueNDRangeKernel) X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) \
  X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferRect) X(clEnqueueFillBuffer) X(clEnqueueCopyImage) \
  X(clEnqueueFillImage) X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) \
  X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects)
// Calls that OpenCL 1.2 lacks.
#define NEWER_HOST_CALLS(X) \
  X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clCreateProgramWithIL) \
  X(clSetProgramSpecializationConstant)
#define NEWER_DEVICE_CALLS(X) \
  X(clCreateCommandQueueWithProperties) X(clCreatePipe) X(clSVMAlloc) X(clCreateSamplerWithProperties) \
  X(clCloneKernel) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill)
// Calls that a lost device still answers, and those that it fails.
#define HOST_CALLS(X) \
  X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateSubDevices) X(clGetContextInfo) \
  X(clGetSupportedImageFormats) X(clGetMemObjectInfo) X(clGetImageInfo) X(clGetProgramInfo) \
  X(clGetProgramBuildInfo) X(clGetKernelInfo) X(clGetKernelArgInfo) X(clGetKernelWorkGroupInfo) \
  X(clSetKernelArg) X(clGetEventInfo) X(clSetEventCallback) X(clCreateProgramWithSource) NEWER_HOST_CALLS(X)
#define DEVICE_CALLS(X) \
  X(clCreateContext) X(clCreateContextFromType) X(clCreateCommandQueue) X(clFlush) X(clFinish) \
  X(clWaitForEvents) X(clCreateBuffer) X(clCreateSubBuffer) X(clCreateImage) X(clCreateSampler) \
  X(clCreateProgramWithBinary) X(clCreateProgramWithBuiltInKernels) X(clBuildProgram) X(clCompileProgram) \
  X(clLinkProgram) X(clCreateKernel) X(clCreateUserEvent) X(clSetUserEventStatus) \
  X(clGetEventProfilingInfo) BLOCKING_COMMANDS(X) OTHER_COMMANDS(X) NEWER_DEVICE_CALLS(X)
#define COUNTED_TYPES(X) X(Context) X(CommandQueue) X(MemObject) X(Sampler) X(Program) X(Kernel) X(Event)
// clang-format on

namespace faulty {

template <auto Entry>
using FunctionAt = std::remove_reference_t<decltype(table.*Entry)>;

template <class Result>
bool succeeded(Result result) {
  return std::is_pointer_v<Result> ? result != Result{} : result == Result{};
}

// What a call with these arguments returns as it fails. One that returns a pointer takes its status last.
template <class Result, class... Args>
Result failure(cl_int status, Args... args) {
  if constexpr (std::is_pointer_v<Result>) {
    auto last = std::get<sizeof...(Args) - 1>(std::tuple(args...));
    if constexpr (std::is_same_v<decltype(last), cl_int*>) {
      if (last != nullptr) *last = status;
    }
    return nullptr;
  } else {
    return status;
  }
}

// Makes an entry of a table always fail.
template <cl_int Status, class Result, class... Args>
void refuse(Result (*&entry)(Args...)) {
  entry = [](Args... args) { return failure<Result>(Status, args...); };
}

}  // namespace faulty
