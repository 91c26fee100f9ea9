// An OpenCL driver for tests: an ICD that passes calls to PoCL, and can fail them, count handles and play
// other drivers. Run a program on it with `.ci/with-driver faulty` or `.ci/with-driver played-ROLE`.
//
//   FAULTY_DRIVER   the real driver's library
//   FAULTY_PLAY     the role to play, from roles.cc; docs/drivers.md describes each
//   FAULTY_CONTROL  a file that holds a Control, shared with the test by mapping it
//
// Objects are the real driver's own. The first word of each points to a dispatch table, and this driver
// points it to its own table, so no object needs a wrapper.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <atomic>
#include <cstdint>
#include <string>

namespace faulty {

enum Kind { kSubDevice, kContext, kQueue, kMemory, kSampler, kProgram, kKernel, kEvent, kSvm, kKindCount };

// gocl/internal/faulttest has the same layout. Releases are never numbered or failed: nobody could recover.
struct Control {
  std::atomic<int64_t> calls;    // the number of the last call
  std::atomic<int64_t> fail_at;  // the call that fails
  std::atomic<int64_t> lose_at;  // from this call on, if it is not 0, the device is lost
  std::atomic<int64_t> status;   // what failing calls return
  std::atomic<int64_t> hold;     // while set, builds that say FAULTY_HOLD and kernels named held do not end
  std::atomic<int64_t> held;     // those that are waiting
  std::atomic<int64_t> hang;  // while set, a strict driver hangs on any command, as on a kernel named hangs
  std::atomic<int64_t> misuses;  // references taken or given back on handles that are not alive
  std::atomic<int64_t> heap;     // the bytes that malloc had in use at the last clGetPlatformInfo
  std::atomic<int64_t> live[kKindCount];
  char failed[64];  // the name of the call that failed
};

Control& control();

// The real driver's table, and the one that the loader calls.
inline cl_icd_dispatch real, table;
inline cl_platform_id real_platform;

inline void redirect(void* object) {
  auto** dispatch = static_cast<cl_icd_dispatch**>(object);
  if (*dispatch != &table) *dispatch = &table;  // most inherit it, and another thread may be reading it
}

// Redirects a new object and counts it.
void adopt(void* object, Kind kind);
void retain(void* object);
void release(void* object);
bool is_alive(void* object);
// False only the first time for each event.
bool is_polled_again(cl_event event);
// Whether the pointer lies in a live SVM allocation.
bool is_svm(const void* pointer);

// The real driver's answer to a clGet*Info call.
template <class T>
T info(auto call, auto... args) {
  T value{};
  call(args..., sizeof(T), static_cast<void*>(&value), nullptr);  // NOLINT(bugprone-sizeof-expression)
  return value;
}

std::string text_info(auto call, auto... args) {
  size_t size = 1;
  call(args..., 0, nullptr, &size);
  std::string text(size + 1, '\0');
  call(args..., size, text.data(), nullptr);
  return text.erase(text.find('\0'));
}

// Each replaces entries of `table` with functions that end in what was there before. role.h has more.
void track_memory();
void hold_work();
void inject_faults();

}  // namespace faulty
