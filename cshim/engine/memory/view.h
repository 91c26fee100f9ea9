// Host memory that the driver holds until it is closed.
#pragma once

#include "memory/object.h"

namespace gocl {

class View {
 public:
  // Shows a buffer to the host.
  explicit View(Memory::Ptr buffer);
  // Page-locks the caller's memory, on a device that gains from that.
  View(std::shared_ptr<Device> device, Staging& staging, void* start, size_t size);
  ~View() { unmap(); }
  View(const View&) = delete;
  View& operator=(const View&) = delete;

  void* start() const { return start_; }
  void close() { check(unmap(), "clEnqueueUnmapMemObject"); }

 private:
  cl_int unmap() noexcept;

  Memory::Ptr buffer_;
  std::shared_ptr<Device> device_;
  Staging* staging_ = nullptr;
  OwnedMem wrapper_;
  void* start_ = nullptr;
  void* mapped_ = nullptr;
  size_t size_ = 0;
};

}  // namespace gocl
