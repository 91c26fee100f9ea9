// Platforms and devices that are listed beside the real one, and on which nothing runs.
#include "calls.h"
#include "role.h"

namespace faulty {
namespace {

// A platform, or a device, which also serves as its own context and as every program in that.
struct Object {
  const cl_icd_dispatch* dispatch;
  Identity identity{};
  const char* log = "";
  std::vector<cl_device_id> devices{};  // of a platform
};

cl_icd_dispatch below, broken, useless;

Object& object(void* handle) { return *static_cast<Object*>(handle); }

template <class Handle>
Handle handle(void* object, cl_int* status = nullptr) {
  if (status != nullptr) *status = CL_SUCCESS;
  return static_cast<Handle>(object);
}

cl_device_id real_device() {
  cl_device_id device = nullptr;
  real.clGetDeviceIDs(real_platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  return device;
}

cl_int list(const std::vector<cl_device_id>& all, cl_device_type type, cl_uint capacity,
            cl_device_id* devices, cl_uint* count) {
  if ((type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) == 0) return CL_DEVICE_NOT_FOUND;
  for (size_t i = 0; i < all.size() && i < capacity; ++i) devices[i] = all[i];
  if (count != nullptr) *count = all.size();
  return CL_SUCCESS;
}

template <cl_int Status>
cl_icd_dispatch failing_table() {
  cl_icd_dispatch failing{};
#define REFUSE(name) refuse<Status>(failing.name);
#define IGNORE(type) \
  failing.clRetain##type = failing.clRelease##type = [](auto /*object*/) { return CL_SUCCESS; };
  HOST_CALLS(REFUSE)
  DEVICE_CALLS(REFUSE)
  COUNTED_TYPES(IGNORE)
  return failing;
}

cl_icd_dispatch useless_table() {
  cl_icd_dispatch calls = failing_table<CL_INVALID_OPERATION>();
  calls.clGetPlatformInfo = [](auto platform, auto... args) {
    return object(platform).identity.platform_info(args...);
  };
  calls.clGetDeviceIDs = [](auto platform, auto... args) { return list(object(platform).devices, args...); };
  calls.clGetDeviceInfo = [](auto device, auto... args) {
    return object(device).identity.device_info(real_device(), args...);
  };
  calls.clCreateContext = [](auto /*properties*/, auto /*count*/, auto devices, auto /*notify*/,
                             auto /*data*/, cl_int* status) {
    if (info<cl_bool>(useless.clGetDeviceInfo, *devices, CL_DEVICE_AVAILABLE) == CL_FALSE)
      return failure<cl_context>(CL_DEVICE_NOT_AVAILABLE, status);
    return handle<cl_context>(*devices, status);
  };
  calls.clCreateProgramWithSource = [](auto context, auto /*count*/, auto /*texts*/, auto /*sizes*/,
                                       cl_int* status) { return handle<cl_program>(context, status); };
  calls.clBuildProgram = [](auto program, auto... /*rest*/) {
    bool compiles = info<cl_bool>(useless.clGetDeviceInfo, handle<cl_device_id>(program),
                                  CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE;
    return compiles ? CL_BUILD_PROGRAM_FAILURE : CL_COMPILER_NOT_AVAILABLE;
  };
  calls.clGetProgramBuildInfo = [](auto program, auto /*device*/, auto query, auto... rest) {
    return query == CL_PROGRAM_BUILD_LOG ? Answer(object(program).log).give(rest...) : CL_INVALID_VALUE;
  };
  return calls;
}

}  // namespace

cl_platform_id useless_platform(const std::vector<Identity>& devices, const char* log) {
  useless = useless_table();
  auto* platform = new Object{&useless, devices[0]};
  for (const Identity& device : devices)
    platform->devices.push_back(handle<cl_device_id>(new Object{&useless, device, log}));
  return handle<cl_platform_id>(platform);
}

cl_platform_id broken_platform() {
  broken = failing_table<CL_OUT_OF_HOST_MEMORY>();
  return handle<cl_platform_id>(new Object{&broken});
}

void add_broken_device() {
  below = table;
  static auto* broken_device = handle<cl_device_id>(broken_platform());
  table.clGetDeviceIDs = [](cl_platform_id platform, auto... args) {
    cl_device_id working = nullptr;
    below.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &working, nullptr);
    return list({broken_device, working}, args...);
  };
}

}  // namespace faulty
