// An opened device: its context, its counters, and the command queues that calls borrow.
#pragma once

#include "base/journal.h"
#include "base/object_pool.h"
#include "device/stats.h"
#include "device/wait.h"

namespace gocl {

class Device {
 public:
  // An in-order OpenCL queue with one user at a time, so that a call waits for its own work alone.
  using QueueLease = ObjectPool<OwnedQueue, 32>::Lease;

  // With no context, it makes its own.
  explicit Device(std::shared_ptr<const Hardware> hardware, OwnedContext its_context = nullptr);

  const Hardware& hardware() const { return *hardware_; }
  const std::shared_ptr<const Hardware>& shared_hardware() const { return hardware_; }
  const gocl_device_info& info() const { return hardware_->info; }
  const Quirks& quirks() const { return hardware_->quirks; }
  cl_device_id id() const { return hardware_->id; }
  cl_context context() const { return context_.get(); }
  Stats& stats() { return stats_; }
  // Null unless the device is isolated.
  Supervisor* supervisor() const { return hardware_->supervisor.get(); }
  bool is_isolated() const { return supervisor() != nullptr; }
  // Zeroed pages that the driver can reach.
  HostMemory allocate_pages(size_t size) const;

  QueueLease lease_queue(bool profiled = false) {
    QueueLease queue = (profiled ? profiled_queues_ : queues_).borrow();
    if (!*queue || is_dead(queue->get())) *queue = create_queue(profiled);
    return queue;
  }

  OwnedQueue create_queue(bool profiled) const {
    cl_command_queue_properties properties = profiled ? CL_QUEUE_PROFILING_ENABLE : 0;
    return OwnedQueue(GOCL_CREATE(clCreateCommandQueue, context(), id(), properties));
  }

  // The default queue on the device, into which kernels enqueue kernels. It is made when first asked for.
  cl_command_queue device_queue();

  // Runs one GOCL_COMMAND and waits for it. A failure of the wait names `blamed`.
  void run(auto command, const char* blamed = "clFinish") {
    QueueLease queue = lease_queue();
    command(queue->get(), nullptr);
    check(drain(queue->get()), blamed);
  }

  // Whether the command carries the host's byte `from` to its byte `to`. OpenCL lets a driver keep a copy of
  // host memory, so it is tried twice, with a change between that no copy could have seen.
  bool carries(std::byte& from, const std::byte& to, auto command) {
    for (std::byte mark : {std::byte{1}, std::byte{2}}) {
      from = mark;
      run(command);
      if (to != mark) return false;
    }
    return true;
  }

  // Whether a buffer over the caller's memory is that memory.
  bool shares_memory() const { return wrap_alignment_ != 0 && !is_isolated(); }
  // The alignment at which a buffer over allocate_pages' memory is that memory, or 0 if it never is.
  size_t wrap_alignment() const { return wrap_alignment_; }
  // Whether it works in host memory, but shows its writes only to a map: an integrated GPU.
  bool maps_memory() const {
    return hardware_->unified_memory && !hardware_->is_cpu() && !quirks().simulated && !plain_only &&
           !is_isolated();
  }

  // For tests and `gocl doctor -full` to compare with: no facts, no memory used in place, no pool, no staging
  // and no disk cache.
  const bool plain_only = environment("GOCL_TEST_PLAIN") == "1";
  const bool allows_inline_images = environment("GOCL_INLINE_IMAGES") != "0";

  void throw_if_lost() const {
    if (!lost_.load(std::memory_order_relaxed)) return;
    fail(GOCL_ERROR_DEVICE_LOST, {hardware_->name, " was lost after an earlier fault"});
  }

  // To be called on any failure of the driver. Turns `error` into GOCL_ERROR_DEVICE_LOST, for good, if
  // the device no longer answers. An isolated one loses only the `worker` that failed.
  void diagnose(Error& error, const std::shared_ptr<Worker>& worker = nullptr);

 private:
  size_t find_wrap_alignment();
  bool answers() const;

  std::shared_ptr<const Hardware> hardware_;
  Stats stats_;
  Alive alive_{stats_, &gocl_stats::devices};
  OwnedContext context_;
  ObjectPool<OwnedQueue, 32> queues_, profiled_queues_;
  std::mutex device_queue_mutex_;
  OwnedQueue device_queue_;
  size_t wrap_alignment_ = 0;
  std::atomic<bool> lost_{false};
};

}  // namespace gocl
