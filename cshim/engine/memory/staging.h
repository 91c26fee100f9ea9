// Page-locked host memory, which a discrete GPU reads and writes several times faster than any other.
#pragma once

#include <shared_mutex>

#include "memory/location.h"

namespace gocl {

class Staging {
 public:
  explicit Staging(std::shared_ptr<Device> device);

  // Whether the device gains from it at all.
  bool is_useful() const { return useful_; }
  // Whether kernels can use BlockSpec::kHostVisible memory while the host has it mapped.
  bool has_host_visible() const { return host_visible_; }

  // Ranges of the caller's that are page-locked already.
  void add_pinned(const void* start, size_t size);
  void remove_pinned(const void* start, size_t size);
  bool is_pinned(const void* start, size_t size) const;

  // Whether move could take such a transfer.
  bool can_move(const Location& on_device, const Extent& extent) const;
  // Streams the box through a ring: the thread pool copies chunks while this thread submits them. It returns
  // when all has arrived, or false, having done nothing, if every ring is in use.
  bool move(cl_command_queue queue, const Location& on_device, const Location& on_host, const Extent& extent,
            bool to_device);

 private:
  using Range = std::pair<uintptr_t, size_t>;

  bool try_host_visible();

  std::shared_ptr<Device> device_;
  bool useful_;
  bool host_visible_;
  ObjectPool<std::unique_ptr<Block>, 4> rings_;
  mutable std::shared_mutex mutex_;
  std::vector<Range> pinned_;
  std::atomic<bool> any_pinned_{false};
};

// Enqueues a transfer between device memory and host memory, without blocking.
void enqueue_transfer(cl_command_queue queue, const Location& on_device, const Location& on_host,
                      const Extent& extent, bool to_device, cl_event* event);

}  // namespace gocl
