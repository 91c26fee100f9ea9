// Answers queries as the played platform and device.
#include "role.h"

namespace faulty {
namespace {

cl_icd_dispatch below;
const Identity* own;

cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                  cl_uint* count) {
  if ((type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) == 0) return CL_DEVICE_NOT_FOUND;
  return below.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, capacity, devices, count);
}

}  // namespace

cl_int Answer::give(size_t size, void* value, size_t* needed) const {
  if (needed != nullptr) *needed = bytes.size();
  if (value != nullptr && size < bytes.size()) return CL_INVALID_VALUE;
  if (value != nullptr) bytes.copy(static_cast<char*>(value), size);
  return CL_SUCCESS;
}

cl_int Identity::platform_info(cl_platform_info query, size_t size, void* value, size_t* needed) const {
  if (answers.contains(query)) return answers.at(query).give(size, value, needed);
  if (first_unknown != UINT32_MAX && query > CL_PLATFORM_EXTENSIONS) return CL_INVALID_VALUE;
  return real.clGetPlatformInfo(real_platform, query, size, value, needed);
}

cl_int Identity::device_info(cl_device_id real_device, cl_device_info query, size_t size, void* value,
                             size_t* needed) const {
  if (query >= first_unknown) return CL_INVALID_VALUE;
  if (answers.contains(query)) return answers.at(query).give(size, value, needed);
  if (query == CL_DEVICE_TYPE) return Answer(cl_device_type{CL_DEVICE_TYPE_GPU}).give(size, value, needed);
  return real.clGetDeviceInfo(real_device, query, size, value, needed);
}

void pose_as(Identity identity) {
  below = table;
  own = new Identity(std::move(identity));
  table.clGetDeviceIDs = device_ids;
  table.clGetPlatformInfo = [](cl_platform_id platform, cl_platform_info query, auto... rest) {
    below.clGetPlatformInfo(platform, query, 0, nullptr, nullptr);  // which measures the heap
    return own->platform_info(query, rest...);
  };
  table.clGetDeviceInfo = [](auto... args) { return own->device_info(args...); };
}

}  // namespace faulty
