// Builds and kernels that last for as long as a test likes.
#include <chrono>
#include <thread>

#include "faulty.h"

namespace faulty {
namespace {

bool asks_to_be_held(cl_program program) {
  return text_info(real.clGetProgramInfo, program, CL_PROGRAM_SOURCE).contains("FAULTY_HOLD");
}

void wait_for_release() {
  ++control().held;
  while (control().hold != 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  --control().held;
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             void (*notify)(cl_program, void*), void* data) {
  if (control().hold != 0 && asks_to_be_held(program)) wait_for_release();
  return real.clBuildProgram(program, count, devices, options, notify, data);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t* offset,
              const size_t* size, const size_t* group, cl_uint wait_count, const cl_event* waits,
              cl_event* event) {
  if (control().hold == 0 || text_info(real.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME) != "held")
    return real.clEnqueueNDRangeKernel(queue, kernel, dims, offset, size, group, wait_count, waits, event);
  auto* context = info<cl_context>(real.clGetKernelInfo, kernel, CL_KERNEL_CONTEXT);
  cl_event gate = real.clCreateUserEvent(context, nullptr);
  cl_int status = real.clEnqueueNDRangeKernel(queue, kernel, dims, offset, size, group, 1, &gate, event);
  std::thread([gate] {
    wait_for_release();
    real.clSetUserEventStatus(gate, CL_COMPLETE);
    real.clReleaseEvent(gate);
  }).detach();
  return status;
}

}  // namespace

void hold_work() {
  table.clBuildProgram = build;
  table.clEnqueueNDRangeKernel = launch;
}

}  // namespace faulty
