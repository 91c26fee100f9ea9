// Inside the engine a failure is a thrown Error. The ABI layer turns it into a gocl_error.
#pragma once

#include "base/opencl.h"
#include "base/text.h"
#include "gocl_binding.h"

namespace gocl {

struct Error {
  int code = GOCL_ERROR_INVALID;
  std::string message{};
  std::string log{};
  std::string kernel{}, param{}, wanted{}, got{};
  int index = 0;
  cl_int status = CL_SUCCESS;  // what the driver returned, if that is the cause
  int command = -1;            // its position in a call of several
};

[[noreturn]] void fail(int code, Pieces message);
[[noreturn]] inline void refuse(Pieces message) { fail(GOCL_ERROR_INVALID, message); }
[[noreturn]] void fail_call(cl_int status, const char* call);

inline void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) fail_call(status, call);
}

// Describes the exception being handled, whatever its type.
Error current_error();

// a * b, refused as too large where that overflows.
uint64_t checked_product(uint64_t a, uint64_t b);

}  // namespace gocl
