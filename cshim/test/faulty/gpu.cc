// Plays a discrete GPU: kernels never see the host's memory, and new memory holds garbage.
#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "faulty.h"

namespace faulty {
namespace {

constexpr char kGarbage = 0x5b;
constexpr size_t kMostGarbage = size_t{1} << 28;  // larger objects are left to the real driver's checks
constexpr char kName[] = "Played GPU";

// The host's copy of a mapped range, written back when it is unmapped.
struct Mapping {
  size_t offset, size;
  bool written;
  std::vector<char> own;  // empty where the buffer was made over host memory
};

struct Memory {
  std::mutex mutex;
  std::map<cl_mem, char*> host_of;  // null for a buffer that the host can map for real
  std::multimap<void*, std::unique_ptr<Mapping>> mappings;
};

// Made at load time: TSan does not see the guard of a local static in this library.
Memory* const only_memory = new Memory;
Memory& memory() { return *only_memory; }

void forget(cl_mem buffer, void* /*data*/) {
  std::lock_guard lock(memory().mutex);
  memory().host_of.erase(buffer);
}

void remember(cl_mem buffer, char* host) {
  if (buffer == nullptr) return;
  real.clSetMemObjectDestructorCallback(buffer, forget, nullptr);
  std::lock_guard lock(memory().mutex);
  memory().host_of[buffer] = host;
}

std::optional<char*> host_of(cl_mem buffer) {
  std::lock_guard lock(memory().mutex);
  auto found = memory().host_of.find(buffer);
  return found == memory().host_of.end() ? std::nullopt : std::optional(found->second);
}

cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                  cl_uint* count) {
  if ((type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) == 0) return CL_DEVICE_NOT_FOUND;
  return real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, capacity, devices, count);
}

cl_int device_info(cl_device_id device, cl_device_info query, size_t size, void* value, size_t* needed) {
  auto answer = [&](const auto& played) {
    if (needed != nullptr) *needed = sizeof played;
    if (value != nullptr && size < sizeof played) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, &played, sizeof played);
    return CL_SUCCESS;
  };
  if (query == CL_DEVICE_NAME) return answer(kName);
  if (query == CL_DEVICE_TYPE) return answer(cl_device_type{CL_DEVICE_TYPE_GPU});
  if (query == CL_DEVICE_HOST_UNIFIED_MEMORY) return answer(cl_bool{CL_FALSE});
  return real.clGetDeviceInfo(device, query, size, value, needed);
}

// Calls create(flags, contents) so that the object gets a copy of `host`, or else garbage.
template <class Create>
cl_mem create_apart(cl_mem_flags flags, size_t size, void* host, Create create) {
  if (host == nullptr && (size == 0 || size > kMostGarbage)) return create(flags, host);
  std::vector<char> garbage(host == nullptr ? size : 0, kGarbage);
  return create((flags & ~CL_MEM_USE_HOST_PTR) | CL_MEM_COPY_HOST_PTR,
                host == nullptr ? garbage.data() : host);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  auto create = [&](cl_mem_flags how, void* contents) {
    return real.clCreateBuffer(context, how, size, contents, status);
  };
  bool wraps = (flags & CL_MEM_USE_HOST_PTR) != 0;
  bool is_shared = wraps && is_svm(host);
  cl_mem buffer = is_shared ? create(flags, host) : create_apart(flags, size, host, create);
  if (is_shared || (flags & CL_MEM_ALLOC_HOST_PTR) != 0) {
    remember(buffer, nullptr);
  } else if (wraps) {
    remember(buffer, static_cast<char*>(host));
  }
  return buffer;
}

cl_mem create_sub_buffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type, const void* region,
                         cl_int* status) {
  cl_mem part = real.clCreateSubBuffer(whole, flags, type, region, status);
  if (auto host = host_of(whole); host && part != nullptr) {
    remember(part, *host == nullptr ? nullptr : *host + static_cast<const cl_buffer_region*>(region)->origin);
  }
  return part;
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* shape, void* host, cl_int* status) {
  constexpr size_t kLargestPixel = 16;
  size_t size = shape->buffer == nullptr ? kLargestPixel : 0;
  for (size_t extent :
       {shape->image_width, shape->image_height, shape->image_depth, shape->image_array_size}) {
    size = std::min(size * std::clamp<size_t>(extent, 1, kMostGarbage), kMostGarbage + 1);
  }
  return create_apart(flags, size, host, [&](cl_mem_flags how, void* contents) {
    return real.clCreateImage(context, how, format, shape, contents, status);
  });
}

void* map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                 size_t size, cl_uint wait_count, const cl_event* waits, cl_event* event, cl_int* status) {
  std::optional<char*> host = host_of(buffer);
  if (host && *host == nullptr) {
    return real.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, wait_count, waits, event,
                                   status);
  }
  auto mapping = std::make_unique<Mapping>(
      Mapping{offset, size, flags != CL_MAP_READ, std::vector<char>(host ? 0 : size, kGarbage)});
  char* data = host ? *host + offset : mapping->own.data();
  cl_int result =
      flags == CL_MAP_WRITE_INVALIDATE_REGION
          ? real.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event)
          : real.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, data, wait_count, waits, event);
  if (status != nullptr) *status = result;
  if (result != CL_SUCCESS) return nullptr;
  std::lock_guard lock(memory().mutex);
  memory().mappings.emplace(data, std::move(mapping));
  return data;
}

cl_int unmap(cl_command_queue queue, cl_mem buffer, void* data, cl_uint wait_count, const cl_event* waits,
             cl_event* event) {
  std::unique_lock lock(memory().mutex);
  auto node = memory().mappings.extract(data);
  lock.unlock();
  if (!node) return real.clEnqueueUnmapMemObject(queue, buffer, data, wait_count, waits, event);
  const Mapping& mapping = *node.mapped();
  if (!mapping.written) return real.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
  return real.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, mapping.offset, mapping.size, data, wait_count,
                                   waits, event);
}

}  // namespace

void play_gpu() {
  table.clGetDeviceIDs = device_ids;
  table.clGetDeviceInfo = device_info;
  table.clCreateBuffer = create_buffer;
  table.clCreateSubBuffer = create_sub_buffer;
  table.clCreateImage = create_image;
  table.clEnqueueMapBuffer = map_buffer;
  table.clEnqueueUnmapMemObject = unmap;
}

}  // namespace faulty
