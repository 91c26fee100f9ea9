// Numbers each call, fails the chosen ones, and reports the handles that pass to the ledger.
#include <cstdio>

#include "calls.h"

namespace faulty {
namespace {

cl_icd_dispatch next;

// What a call has made, by its result or through a parameter.
template <class T>
void made(T /*nothing*/) {}
void made(cl_context object) { adopt(object, kContext); }
void made(cl_command_queue object) { adopt(object, kQueue); }
void made(cl_mem object) { adopt(object, kMemory); }
void made(cl_sampler object) { adopt(object, kSampler); }
void made(cl_program object) { adopt(object, kProgram); }
void made(cl_kernel object) { adopt(object, kKernel); }
void made(cl_event object) { adopt(object, kEvent); }

template <class T>
void made_through(T /*nothing*/) {}
void made_through(cl_event* event) {
  if (event != nullptr) made(*event);
}

bool is_lost() { return control().lose_at != 0 && control().calls >= control().lose_at; }

// Nothing runs on a lost device, so waits end only once the real one has stopped.
template <class... Args>
void settle(Args... /*no wait*/) {}
void settle(cl_command_queue queue) { next.clFinish(queue); }
void settle(cl_uint count, const cl_event* events) { next.clWaitForEvents(count, events); }

// A wait may poll thousands of times, and failing each of those would show nothing new.
template <class... Args>
bool is_numbered(Args... /*any*/) {
  return true;
}
bool is_numbered(cl_event event, cl_uint query, size_t /*size*/, void* /*value*/, size_t* /*needed*/) {
  return query != CL_EVENT_COMMAND_EXECUTION_STATUS || !is_polled_again(event);
}

template <auto Entry, class Function = FunctionAt<Entry>>
struct Hook;

template <auto Entry, class Result, class... Args>
struct Hook<Entry, Result (*)(Args...)> {
  static inline const char* name;
  static inline bool needs_device;

  static Result refuse(Args... args) {
    return failure<Result>(static_cast<cl_int>(control().status), args...);
  }

  static Result call(Args... args) {
    if (is_numbered(args...) && ++control().calls == control().fail_at) {
      std::snprintf(control().failed, sizeof control().failed, "%s", name);
      return refuse(args...);
    }
    if (needs_device && is_lost()) {
      settle(args...);
      return refuse(args...);
    }
    Result result = (next.*Entry)(args...);
    made(result);
    if (succeeded(result)) (made_through(args), ...);
    return result;
  }

  static void install(const char* call_name, bool device) {
    name = call_name;
    needs_device = device;
    table.*Entry = call;
  }
};

template <auto Entry, void (*Count)(void*), class Handle>
cl_int counted(Handle object) {
  Count(object);
  return (next.*Entry)(object);
}

bool is_sub_device(cl_device_id device) {
  cl_device_id parent = nullptr;
  real.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, nullptr);
  return parent != nullptr;
}

// Entries that make several objects, or whose answer a lost device changes.
void hook_special_cases() {
  static const cl_icd_dispatch before = table;
  table.clCreateSubDevices = [](cl_device_id whole, const cl_device_partition_property* how, cl_uint capacity,
                                cl_device_id* parts, cl_uint* count) {
    cl_uint found = 0;
    cl_int status = before.clCreateSubDevices(whole, how, capacity, parts, &found);
    for (cl_uint i = 0; i < found && i < capacity; ++i) adopt(parts[i], kSubDevice);
    if (count != nullptr) *count = found;
    return status;
  };
  table.clRetainDevice = [](cl_device_id device) {
    if (is_sub_device(device)) retain(device);
    return before.clRetainDevice(device);
  };
  table.clReleaseDevice = [](cl_device_id device) {
    if (is_sub_device(device)) release(device);
    return before.clReleaseDevice(device);
  };
  table.clGetEventInfo = [](cl_event event, cl_event_info query, size_t size, void* value, size_t* needed) {
    cl_int status = before.clGetEventInfo(event, query, size, value, needed);
    auto* state = static_cast<cl_int*>(value);
    bool ended = status == CL_SUCCESS && query == CL_EVENT_COMMAND_EXECUTION_STATUS && state != nullptr &&
                 *state == CL_COMPLETE;
    if (ended && is_lost()) *state = static_cast<cl_int>(control().status);
    return status;
  };
}

}  // namespace

void inject_faults() {
  hook_special_cases();
  next = table;
#define HOST(name) Hook<&cl_icd_dispatch::name>::install(#name, false);
#define DEVICE(name) Hook<&cl_icd_dispatch::name>::install(#name, true);
#define COUNT(type)                                                         \
  table.clRetain##type = counted<&cl_icd_dispatch::clRetain##type, retain>; \
  table.clRelease##type = counted<&cl_icd_dispatch::clRelease##type, release>;
  HOST_CALLS(HOST)
  DEVICE_CALLS(DEVICE)
  COUNTED_TYPES(COUNT)
}

}  // namespace faulty
