// Where Apple's driver is known to differ.
#include <algorithm>

#include "calls.h"
#include "role.h"

namespace faulty {
namespace {

cl_icd_dispatch below;

size_t largest_group(cl_kernel kernel) {
  auto* program = info<cl_program>(real.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
  auto* device = info<cl_device_id>(real.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  return info<size_t>(below.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
}

template <auto Entry>
cl_int fill(auto... args) {
  return std::get<cl_event*>(std::tuple(args...)) == nullptr ? CL_SUCCESS : (below.*Entry)(args...);
}

cl_int profiling_info(cl_event event, cl_profiling_info query, size_t size, void* value, size_t* needed) {
  if (query > CL_PROFILING_COMMAND_END) return CL_INVALID_VALUE;
  cl_int status = below.clGetEventProfilingInfo(event, query, size, value, needed);
  if (auto* time = static_cast<cl_ulong*>(value); status == CL_SUCCESS && time != nullptr)
    *time = *time / 125 * 3;
  return status;
}

// Code for the GPU is made only now, so a kernel can fail in a program that has built.
cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  if (std::string_view(name).starts_with("uncreatable")) return failure<cl_kernel>(CL_INVALID_KERNEL, status);
  return below.clCreateKernel(program, name, status);
}

cl_int build_info(cl_program program, cl_device_id device, cl_program_build_info query, auto... rest) {
  if (query > CL_PROGRAM_BINARY_TYPE) return CL_INVALID_VALUE;
  return below.clGetProgramBuildInfo(program, device, query, rest...);
}

cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query, auto... rest) {
  if (query == CL_KERNEL_WORK_GROUP_SIZE) return Answer(largest_group(kernel)).give(rest...);
  return below.clGetKernelWorkGroupInfo(kernel, device, query, rest...);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t* offset,
              const size_t* size, const size_t* group, auto... rest) {
  if (group != nullptr &&
      std::ranges::fold_left(group, group + dims, size_t{1}, std::multiplies()) > largest_group(kernel))
    return CL_INVALID_WORK_GROUP_SIZE;
  return below.clEnqueueNDRangeKernel(queue, kernel, dims, offset, size, group, rest...);
}

}  // namespace

void behave_like_apple() {
  below = table;
  table.clEnqueueFillBuffer = fill<&cl_icd_dispatch::clEnqueueFillBuffer>;
  table.clEnqueueFillImage = fill<&cl_icd_dispatch::clEnqueueFillImage>;
  table.clGetEventProfilingInfo = profiling_info;
  table.clCreateKernel = create_kernel;
  table.clGetProgramBuildInfo = build_info;
  table.clGetKernelWorkGroupInfo = group_info;
  table.clEnqueueNDRangeKernel = launch;
#define REFUSE(name) refuse<CL_INVALID_OPERATION>(table.name);
  REFUSE(clEnqueueReadBufferRect)
  REFUSE(clEnqueueWriteBufferRect)
  REFUSE(clEnqueueCopyBufferRect)
  NEWER_HOST_CALLS(REFUSE)
  NEWER_DEVICE_CALLS(REFUSE)
}

}  // namespace faulty
