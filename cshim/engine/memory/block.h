// One allocation from the driver.
#pragma once

#include "memory/image/shape.h"

namespace gocl {

struct BlockSpec {
  enum Kind : uint8_t {
    kDevice,       // also addressable by the host, on a device that shares memory
    kHostVisible,  // host memory that a discrete GPU's kernels reach over the bus
    kPinned,       // host memory for staging
    kScratch,      // host memory that a worker can reach, and whose making waits for nothing
    kImage,
    kSvm,
    kPipe,
  };

  static BlockSpec of_image(const gocl_image_spec& settled) {
    auto [width, height, depth] = image_size(settled);
    uint64_t plane = checked_product(width * pixel_size(settled.format), height);
    return {kImage, checked_product(plane, depth), settled};
  }

  bool operator==(const BlockSpec& other) const {
    return kind == other.kind && size == other.size && is_temporary == other.is_temporary &&
           (kind != kImage || same_image_spec(image, other.image));
  }

  Kind kind = kDevice;
  size_t size = 0;
  gocl_image_spec image{};
  size_t packet_size = 0;
  // A call borrows it. There are few such, so an isolated device can share them with its worker however
  // small.
  bool is_temporary = false;
};

// The driver's call that makes kHostVisible memory, or null.
void* find_host_visible_allocator(const Hardware& hardware);
// Whether the device's 2D images in kInlineFormats are made over host memory, which inline kernels can then
// address.
bool has_host_images(Device& device);

class Block : NonCopyable {
 public:
  Block(Device& device, const BlockSpec& spec);
  // Another library's memory, which has no host().
  Block(OwnedMem mem, const BlockSpec& spec) : spec_(spec), mem_(std::move(mem)) {}

  const BlockSpec& spec() const { return spec_; }
  cl_mem mem() const { return mem_.get(); }
  // Null unless the host may read and write it directly while no command uses it.
  std::byte* host() const { return host_; }
  std::byte* svm() const { return spec_.kind == BlockSpec::kSvm ? backing_.get() : nullptr; }
  // Of use only for an image that has a host().
  InlineImage inline_image() const {
    auto [shape, format, width, height, depth] = spec_.image;
    return {address_, width * static_cast<int64_t>(pixel_size(format)), static_cast<int32_t>(width),
            static_cast<int32_t>(height), format.type};
  }

  // Another library has the cl_mem, and may retain it. So the block is never used again, and the driver says
  // when its host memory can go.
  void mark_exported();
  bool is_exported() const { return is_exported_; }

  const uint64_t serial = next_serial();
  bool known_zero = false;

 private:
  void create_shared(Device& device);
  void create_mapped(Device& device);
  void create_svm(Device& device);

  BlockSpec spec_;
  HostMemory backing_;  // the cl_mem lies over it, so it must last longer
  OwnedMem mem_;
  HostMemory mapping_;
  std::byte* host_ = nullptr;
  std::byte* address_ = nullptr;  // of host_, in the driver's process
  std::atomic<bool> is_exported_{false};
};

// A buffer over host memory.
OwnedMem wrap_host_memory(Device& device, void* start, size_t size, cl_mem_flags access = CL_MEM_READ_WRITE);
OwnedMem create_sub_buffer(cl_mem whole, size_t offset, size_t size);
// These block until done.
void* map_buffer(Device& device, cl_mem mem, size_t offset, size_t size,
                 cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE);
cl_int unmap_buffer(Device& device, cl_mem mem, void* start) noexcept;

}  // namespace gocl
