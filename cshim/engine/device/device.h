// An opened device: its context, and the command queues that calls borrow.
#pragma once

#include "base/clock.h"
#include "base/object_pool.h"
#include "base/stats.h"
#include "device/list.h"

namespace gocl {

class Device {
 public:
  // An in-order OpenCL queue with one user at a time, so that a call waits for its own work alone.
  using QueueLease = ObjectPool<OwnedQueue, 32>::Lease;

  explicit Device(std::shared_ptr<const Hardware> hardware);

  const Hardware& hardware() const { return *hardware_; }
  const std::shared_ptr<const Hardware>& shared_hardware() const { return hardware_; }
  const gocl_device_info& info() const { return hardware_->info; }
  const Quirks& quirks() const { return hardware_->quirks; }
  cl_device_id id() const { return hardware_->id; }
  cl_context context() const { return context_.get(); }
  Stats& stats() { return stats_; }

  QueueLease lease_queue(bool profiled = false);
  OwnedQueue create_queue(bool profiled) const;

  // Whether a buffer over host memory is that memory, and the alignment that this needs.
  bool shares_memory() const { return wrap_alignment_ != 0; }
  size_t wrap_alignment() const { return wrap_alignment_; }

  // For tests to compare with: no facts, no memory used in place, no pool, no staging and no disk cache.
  const bool plain_only = environment("GOCL_TEST_PLAIN") == "1";
  const bool allows_inline_images = environment("GOCL_INLINE_IMAGES") != "0";

  void throw_if_lost() const;
  // To be called on any failure of the driver. Turns `error` into GOCL_ERROR_DEVICE_LOST, for good, if
  // the device no longer answers.
  void diagnose(Error& error);

 private:
  size_t find_wrap_alignment();
  bool answers() const;

  std::shared_ptr<const Hardware> hardware_;
  Stats stats_;
  Alive alive_{stats_, &gocl_stats::devices};
  OwnedContext context_;
  ObjectPool<OwnedQueue, 32> queues_, profiled_queues_;
  size_t wrap_alignment_ = 0;
  std::atomic<bool> lost_{false};
};

}  // namespace gocl
