// Builds that last for as long as a test likes.
#include <chrono>
#include <string>
#include <thread>

#include "faulty.h"

namespace faulty {
namespace {

bool asks_to_be_held(cl_program program) {
  size_t size = 0;
  real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &size);
  std::string source(size, '\0');
  real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source.data(), nullptr);
  return source.find("FAULTY_HOLD") != std::string::npos;
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             void (*notify)(cl_program, void*), void* data) {
  if (control().hold != 0 && asks_to_be_held(program)) {
    ++control().held;
    while (control().hold != 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    --control().held;
  }
  return real.clBuildProgram(program, count, devices, options, notify, data);
}

}  // namespace

void hold_builds() { table.clBuildProgram = build; }

}  // namespace faulty
