// Knows when long kernels fill the device. A launch that has reached the driver cannot be taken back, so
// one that may be cancelled waits on the host rather than in the driver's queue.
#pragma once

#include "base/clock.h"
#include "device/list.h"

namespace gocl {

class Traffic {
 public:
  explicit Traffic(const Hardware& hardware)
      : capacity_(uint64_t{hardware.info.compute_units} * (hardware.is_cpu() ? 1 : 8)) {}

  // Work that did not end at once.
  struct Entry {
    uint64_t groups = 0;
    Nanos since = 0;
  };

  void enter(const Entry& entry) {
    std::lock_guard lock(mutex_);
    entries_.push_back(&entry);
    groups_ += entry.groups;
  }

  void leave(const Entry& entry) {
    std::lock_guard lock(mutex_);
    std::erase(entries_, &entry);
    groups_ -= entry.groups;
  }

  // Whether long work that began before `arrival`, which the first call sets, fills the device. Later
  // work does not count, so nobody waits for ever.
  bool is_jammed(Nanos& arrival) {
    if (groups_.load(std::memory_order_relaxed) < capacity_) return false;
    Nanos time = now();
    if (arrival == 0) arrival = time;
    uint64_t groups = 0;
    std::lock_guard lock(mutex_);
    for (const Entry* entry : entries_) {
      if (entry->since <= std::min(arrival, time - kLong)) groups += entry->groups;
    }
    return groups >= capacity_;
  }

  // Batches on the device that may take more than microseconds. Behind one, clFinish could spin for long.
  std::atomic<int> lengthy{0};

 private:
  static constexpr Nanos kLong = 10 * kMillisecond;

  const uint64_t capacity_;
  std::atomic<uint64_t> groups_{0};
  std::mutex mutex_;
  std::vector<const Entry*> entries_;
};

}  // namespace gocl
