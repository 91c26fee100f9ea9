#pragma once

#include "memory/object.h"

namespace gocl {

// Host memory that the driver holds until it is closed.
class View : NonCopyable {
 public:
  // Shows a buffer to the host.
  explicit View(Memory::Ptr buffer) : buffer_(std::move(buffer)) {
    if (!buffer_->is_buffer()) refuse({"only a buffer can be mapped"});
    buffer_->require_contents();
    start_ = buffer_->location().host;
    buffer_->mapped().add(buffer_->offset(), buffer_->size());  // first, so that no command follows the fetch
    try {
      if (start_ == nullptr && buffer_->size() > 0) fetch();
    } catch (...) {
      buffer_->mapped().remove(buffer_->offset(), buffer_->size());
      throw;
    }
  }

  // Page-locks the caller's memory, on a device that gains from that: drivers do so while a buffer over it
  // is mapped.
  View(std::shared_ptr<Device> device, Staging& staging, void* start, size_t size)
      : device_(std::move(device)), start_(start), size_(size) {
    if (!staging.is_useful() || device_->is_isolated() || size == 0) return;
    wrapper_ = wrap_host_memory(*device_, start, size);
    mapped_ = map_buffer(*device_, wrapper_.get(), 0, size, CL_MAP_READ);
    staging.pinned.add(to_word(start), size);
    staging_ = &staging;
  }

  ~View() {
    try {
      close();
    } catch (...) {  // NOLINT(bugprone-empty-catch): there is nobody to tell
    }
    if (buffer_) buffer_->mapped().remove(buffer_->offset(), buffer_->size());
  }

  void* start() const { return start_; }
  void close() {
    if (buffer_) buffer_->require_contents();
    if (HostMemory copy = std::move(copy_)) exchange_copy(true);
    check(unmap(), "clEnqueueUnmapMemObject");
  }

 private:
  void fetch() {
    Device& device = buffer_->device();
    if (device.is_isolated()) {
      start_ = (copy_ = device.allocate_pages(buffer_->size())).get();
      exchange_copy(false);
    } else {
      start_ = mapped_ = map_buffer(device, buffer_->block().mem(), buffer_->offset(), buffer_->size());
    }
  }

  void exchange_copy(bool to_device) {
    Extent extent{buffer_->size()};
    buffer_->device().run([&](cl_command_queue queue, cl_event* event) {
      enqueue_transfer(buffer_->device(), queue, buffer_->location(), Location::of_host(start_), extent,
                       to_device, event);
    });
  }

  cl_int unmap() noexcept {
    if (staging_ != nullptr) std::exchange(staging_, nullptr)->pinned.remove(to_word(start_), size_);
    if (mapped_ == nullptr) return CL_SUCCESS;
    cl_mem mem = buffer_ ? buffer_->block().mem() : wrapper_.get();
    return unmap_buffer(buffer_ ? buffer_->device() : *device_, mem, std::exchange(mapped_, nullptr));
  }

  Memory::Ptr buffer_;
  std::shared_ptr<Device> device_;
  Staging* staging_ = nullptr;
  OwnedMem wrapper_;
  HostMemory copy_;  // of an isolated device's buffer
  void* start_ = nullptr;
  void* mapped_ = nullptr;
  size_t size_ = 0;
};

}  // namespace gocl
