// Keeps the device's memory apart from the host's, as the specification allows of any device. An object over
// host memory takes its bytes when it is made and when it is unmapped, and gives them back only to a map.
// New memory holds garbage.
#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <mutex>

#include "role.h"

namespace faulty {
namespace {

constexpr char kGarbage = 0x5b;
constexpr size_t kMostGarbage = size_t{1} << 28;  // larger objects are left to the real driver's checks

cl_icd_dispatch below;
bool maps_pinned_memory;

// Where an object's bytes appear when it is mapped.
struct Home {
  char* start = nullptr;  // null if each mapping has memory of its own
  size_t row_pitch = 0, slice_pitch = 0;
  bool is_shared = false;  // the real driver maps it
};

// The end of the arguments of every command.
struct Events {
  cl_uint count;
  const cl_event* waits;
  cl_event* own;
};

// The host's copy of a mapped range.
struct Mapping {
  std::function<cl_int(cl_command_queue, Events)> write_back;  // null if it is only read
  std::vector<char> own;
};

struct Memory {
  std::mutex mutex;
  std::map<cl_mem, Home> homes;
  std::map<cl_mem, std::multimap<void*, Mapping>> mappings;
};

// Made at load time: TSan does not see the guard of a local static in this library.
Memory* const memory = new Memory;

// Not a destructor callback: PoCL 7 would then free sub-buffers on a thread that races with their users.
cl_int release_object(cl_mem object) {
  if (!is_alive(object)) {
    std::lock_guard lock(memory->mutex);
    memory->homes.erase(object);
    memory->mappings.erase(object);
  }
  return below.clReleaseMemObject(object);
}

cl_mem remember(cl_mem object, const Home& home) {
  if (object == nullptr) return nullptr;
  std::lock_guard lock(memory->mutex);
  memory->homes[object] = home;
  return object;
}

Home home_of(cl_mem object) {
  std::lock_guard lock(memory->mutex);
  auto found = memory->homes.find(object);
  return found == memory->homes.end() ? Home{} : found->second;
}

char* wrapped(cl_mem_flags flags, void* host) {
  return (flags & CL_MEM_USE_HOST_PTR) != 0 ? static_cast<char*>(host) : nullptr;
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
    return below.clCreateBuffer(context, how, size, contents, status);
  };
  if (is_svm(wrapped(flags, host))) return remember(create(flags, host), {.is_shared = true});
  bool is_pinned = maps_pinned_memory && (flags & CL_MEM_ALLOC_HOST_PTR) != 0;
  return remember(create_apart(flags, size, host, create),
                  {.start = wrapped(flags, host), .is_shared = is_pinned});
}

cl_mem create_sub_buffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type, const void* region,
                         cl_int* status) {
  Home home = home_of(whole);
  if (home.start != nullptr) home.start += static_cast<const cl_buffer_region*>(region)->origin;
  return remember(below.clCreateSubBuffer(whole, flags, type, region, status), home);
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* shape, void* host, cl_int* status) {
  constexpr size_t kLargestPixel = 16;
  size_t size = shape->buffer == nullptr ? kLargestPixel : 0;
  for (size_t extent :
       {shape->image_width, shape->image_height, shape->image_depth, shape->image_array_size}) {
    size = std::min(size * std::clamp<size_t>(extent, 1, kMostGarbage), kMostGarbage + 1);
  }
  cl_mem image = create_apart(flags, size, host, [&](cl_mem_flags how, void* contents) {
    return below.clCreateImage(context, how, format, shape, contents, status);
  });
  if (image == nullptr) return nullptr;
  Box box = box_of_image(
      image, std::array{shape->image_width, std::max<size_t>(shape->image_height, 1), size_t{1}}.data(),
      shape->image_row_pitch, shape->image_slice_pitch);
  return remember(image, {wrapped(flags, host), box.row_pitch, box.slice_pitch});
}

// Maps `size` bytes at `data`, or anywhere if that is null. `move` enqueues `read` or `write` for them.
void* map(cl_command_queue queue, cl_mem object, cl_bool blocking, cl_map_flags flags, char* data,
          size_t size, auto read, auto write, auto move, Events events, cl_int* status) {
  Mapping mapping{nullptr, std::vector<char>(data == nullptr ? size : 0, kGarbage)};
  if (data == nullptr) data = mapping.own.data();
  if (flags != CL_MAP_READ)
    mapping.write_back = [=](cl_command_queue on, Events last) { return move(write, on, data, last); };
  cl_int result = flags == CL_MAP_WRITE_INVALIDATE_REGION
                      ? below.clEnqueueMarkerWithWaitList(queue, events.count, events.waits, events.own)
                      : move(read, queue, data, events);
  if (result == CL_SUCCESS && blocking != CL_FALSE) result = below.clFinish(queue);
  if (status != nullptr) *status = result;
  if (result != CL_SUCCESS) return nullptr;
  std::lock_guard lock(memory->mutex);
  memory->mappings[object].emplace(data, std::move(mapping));
  return data;
}

void* map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                 size_t size, cl_uint wait_count, const cl_event* waits, cl_event* event, cl_int* status) {
  Home home = home_of(buffer);
  if (home.is_shared) {
    return below.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, wait_count, waits, event,
                                    status);
  }
  auto move = [=](auto command, cl_command_queue on, char* data, Events events) {
    return command(on, buffer, CL_FALSE, offset, size, data, events.count, events.waits, events.own);
  };
  return map(queue, buffer, blocking, flags, home.start != nullptr ? home.start + offset : nullptr, size,
             below.clEnqueueReadBuffer, below.clEnqueueWriteBuffer, move, {wait_count, waits, event}, status);
}

void* map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                const size_t* origin, const size_t* region, size_t* row_pitch, size_t* slice_pitch,
                cl_uint wait_count, const cl_event* waits, cl_event* event, cl_int* status) {
  auto type = info<cl_mem_object_type>(real.clGetMemObjectInfo, image, CL_MEM_TYPE);
  bool has_slices = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
                    type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  if (row_pitch == nullptr || (has_slices && slice_pitch == nullptr)) {
    if (status != nullptr) *status = CL_INVALID_VALUE;
    return nullptr;
  }
  Home home = home_of(image);
  Box box = box_of_image(image, region, home.row_pitch, home.slice_pitch);
  size_t rows = *row_pitch = box.row_pitch, slices = has_slices ? box.slice_pitch : 0;
  if (slice_pitch != nullptr) *slice_pitch = slices;
  auto move = [=, at = std::array{origin[0], origin[1], origin[2]},
               size = std::array{region[0], region[1], region[2]}](auto command, cl_command_queue on,
                                                                   char* data, Events events) {
    return command(on, image, CL_FALSE, at.data(), size.data(), rows, slices, data, events.count,
                   events.waits, events.own);
  };
  size_t offset = box.offset(origin[1], origin[2]) + origin[0] * (box.row_bytes / region[0]);
  return map(queue, image, blocking, flags, home.start != nullptr ? home.start + offset : nullptr, box.span(),
             below.clEnqueueReadImage, below.clEnqueueWriteImage, move, {wait_count, waits, event}, status);
}

cl_int unmap(cl_command_queue queue, cl_mem object, void* data, cl_uint wait_count, const cl_event* waits,
             cl_event* event) {
  std::unique_lock lock(memory->mutex);
  auto node = memory->mappings[object].extract(data);
  lock.unlock();
  if (!node) return below.clEnqueueUnmapMemObject(queue, object, data, wait_count, waits, event);
  const Mapping& mapping = node.mapped();
  cl_int status = mapping.write_back ? mapping.write_back(queue, {wait_count, waits, event})
                                     : below.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
  if (!mapping.own.empty()) below.clFinish(queue);  // before that memory is freed
  return status;
}

}  // namespace

Box box_of_image(cl_mem image, const size_t* region, size_t row_pitch, size_t slice_pitch) {
  size_t row_bytes = region[0] * info<size_t>(real.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
  // The rows of an array of 1D images are its slices.
  if (info<cl_mem_object_type>(real.clGetMemObjectInfo, image, CL_MEM_TYPE) == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    size_t pitch = std::max({row_bytes, row_pitch, slice_pitch});
    return {row_bytes, region[1], 1, pitch, pitch};
  }
  return {row_bytes, region[1], region[2], row_pitch, slice_pitch};
}

void keep_memory_apart(bool pins) {
  below = table;
  maps_pinned_memory = pins;
  table.clCreateBuffer = create_buffer;
  table.clCreateSubBuffer = create_sub_buffer;
  table.clCreateImage = create_image;
  table.clReleaseMemObject = release_object;
  table.clEnqueueMapBuffer = map_buffer;
  table.clEnqueueMapImage = map_image;
  table.clEnqueueUnmapMemObject = unmap;
}

}  // namespace faulty
