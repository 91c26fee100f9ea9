// Page-locked host memory, which a discrete GPU reads and writes several times faster than any other.
#pragma once

#include "base/range_set.h"
#include "memory/location.h"

namespace gocl {

class Staging {
 public:
  using Ring = ObjectPool<std::unique_ptr<Block>, 4>::Lease;

  explicit Staging(std::shared_ptr<Device> device)
      : device_(std::move(device)),
        useful_(!device_->plain_only && (device_->is_isolated() || (!device_->hardware().is_cpu() &&
                                                                    !device_->hardware().unified_memory))),
        host_visible_(useful_ && try_host_visible()) {}

  // Whether the device gains from it at all.
  bool is_useful() const { return useful_; }
  // Whether kernels can use BlockSpec::kHostVisible memory while the host has it mapped.
  bool has_host_visible() const { return host_visible_; }

  // An empty lease if no ring is free, or none would help. One is `needed` where the driver must not write
  // the host's side.
  Ring lease_ring(const Location& on_device, const Location& on_host, const Extent& extent, bool needed);

  RangeSet pinned;  // the caller's memory that is page-locked already

 private:
  bool try_host_visible();

  std::shared_ptr<Device> device_;
  bool useful_;
  bool host_visible_;
  ObjectPool<std::unique_ptr<Block>, 4> rings_;
};

// Streams a box through a ring: the thread pool copies chunks while this thread submits them. It returns when
// all has arrived, or false, with commands still on the queue, once the call is cancelled.
bool move_through_ring(const Device& device, cl_command_queue queue, Block& ring, const Location& on_device,
                       const Location& on_host, const Extent& extent, bool to_device,
                       const Cancellation* cancellation);

// Enqueues a transfer between device memory and host memory, without blocking.
void enqueue_transfer(const Device& device, cl_command_queue queue, const Location& on_device,
                      const Location& on_host, const Extent& extent, bool to_device, cl_event* event);

}  // namespace gocl
