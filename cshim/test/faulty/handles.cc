// The references and the memory that the program holds.
#include <malloc.h>

#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "faulty.h"

namespace faulty {
namespace {

struct Handle {
  Kind kind;
  int64_t references;
  bool polled = false;
};

struct Ledger {
  std::mutex mutex;
  std::unordered_map<void*, Handle> handles;
  std::map<uintptr_t, size_t> svm_sizes;
};

// Never destroyed: calls may come while the process exits.
// Made at load time: TSan does not see the guard of a local static in this library.
Ledger* const only_ledger = new Ledger;
Ledger& ledger() { return *only_ledger; }

void count(void* object, int change) {
  std::lock_guard lock(ledger().mutex);
  auto found = ledger().handles.find(object);
  if (found == ledger().handles.end()) {
    ++control().misuses;
  } else if ((found->second.references += change) == 0) {
    --control().live[found->second.kind];
    ledger().handles.erase(found);
  }
}

void* svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  void* pointer = real.clSVMAlloc(context, flags, size, alignment);
  if (pointer == nullptr) return nullptr;
  std::lock_guard lock(ledger().mutex);
  ledger().svm_sizes[reinterpret_cast<uintptr_t>(pointer)] = size;
  ++control().live[kSvm];
  return pointer;
}

void svm_free(cl_context context, void* pointer) {
  if (pointer != nullptr) {
    std::lock_guard lock(ledger().mutex);
    if (ledger().svm_sizes.erase(reinterpret_cast<uintptr_t>(pointer)) == 0) {
      ++control().misuses;
      return;
    }
    --control().live[kSvm];
  }
  real.clSVMFree(context, pointer);
}

cl_int platform_info(cl_platform_id platform, cl_platform_info query, size_t size, void* value,
                     size_t* needed) {
  struct mallinfo2 heap = mallinfo2();
  control().heap = static_cast<int64_t>(heap.uordblks + heap.hblkhd);
  return real.clGetPlatformInfo(platform, query, size, value, needed);
}

cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                  cl_uint* count) {
  cl_uint found = 0;
  cl_int status = real.clGetDeviceIDs(platform, type, capacity, devices, &found);
  for (cl_uint i = 0; i < found && i < capacity; ++i) redirect(devices[i]);
  if (count != nullptr) *count = found;
  return status;
}

}  // namespace

void adopt(void* object, Kind kind) {
  if (object == nullptr) return;
  redirect(object);
  std::lock_guard lock(ledger().mutex);
  if (ledger().handles.try_emplace(object, Handle{kind, 1}).second) ++control().live[kind];
}

void retain(void* object) { count(object, 1); }
void release(void* object) { count(object, -1); }

bool is_alive(void* object) {
  std::lock_guard lock(ledger().mutex);
  return ledger().handles.contains(object);
}

bool is_polled_again(cl_event event) {
  std::lock_guard lock(ledger().mutex);
  auto found = ledger().handles.find(event);
  if (found == ledger().handles.end()) return false;
  return std::exchange(found->second.polled, true);
}

bool is_svm(const void* pointer) {
  auto address = reinterpret_cast<uintptr_t>(pointer);
  std::lock_guard lock(ledger().mutex);
  auto after = ledger().svm_sizes.upper_bound(address);
  if (after == ledger().svm_sizes.begin()) return false;
  auto [start, size] = *--after;
  return address - start < size;
}

void track_memory() {
  table.clGetPlatformInfo = platform_info;
  table.clGetDeviceIDs = device_ids;
  table.clSVMAlloc = svm_alloc;
  table.clSVMFree = svm_free;
}

}  // namespace faulty
