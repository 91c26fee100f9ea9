#include "memory/view.h"

namespace gocl {

View::View(Memory::Ptr buffer) : buffer_(std::move(buffer)) {
  if (!buffer_->is_buffer()) refuse({"only a buffer can be mapped"});
  Location location = buffer_->location();
  start_ = location.host;
  if (start_ == nullptr && buffer_->size() > 0) {
    start_ = mapped_ =
        map_buffer(buffer_->storage().pool->device(), location.mem, location.offset, buffer_->size());
  }
}

// Drivers page-lock memory while a buffer over it is mapped. The memory stays the caller's, so it is
// still good after the view is closed.
View::View(std::shared_ptr<Device> device, Staging& staging, void* start, size_t size)
    : device_(std::move(device)), start_(start), size_(size) {
  if (!staging.is_useful() || size == 0) return;
  wrapper_ = wrap_host_memory(*device_, start, size);
  mapped_ = map_buffer(*device_, wrapper_.get(), 0, size, CL_MAP_READ);
  staging.add_pinned(start, size);
  staging_ = &staging;
}

cl_int View::unmap() noexcept {
  if (staging_ != nullptr) std::exchange(staging_, nullptr)->remove_pinned(start_, size_);
  if (mapped_ == nullptr) return CL_SUCCESS;
  Device& device = buffer_ ? buffer_->storage().pool->device() : *device_;
  return unmap_buffer(device, buffer_ ? buffer_->block().mem() : wrapper_.get(),
                      std::exchange(mapped_, nullptr));
}

}  // namespace gocl
