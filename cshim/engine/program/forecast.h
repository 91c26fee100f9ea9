// What a kernel's past launches say of its next. Launches are told apart by a hash.
#pragma once

#include "base/clock.h"

namespace gocl {

// A few hashes that were noted lately. Safe without a lock; a note may be lost.
class RecentHashes {
 public:
  bool has(uint64_t hash) const { return slot(hash).load(std::memory_order_relaxed) == hash; }
  void note(uint64_t hash) { slot(hash).store(hash, std::memory_order_relaxed); }
  void set(uint64_t hash, bool present) {
    if (has(hash) != present) slot(hash).store(present ? hash : 0, std::memory_order_relaxed);
  }

 private:
  std::atomic<uint64_t>& slot(uint64_t hash) const { return hashes_[hash % hashes_.size()]; }

  mutable std::array<std::atomic<uint64_t>, 31> hashes_{};
};

// A launch that is expected to be quick is waited for in ways that are cheaper, but bad for a long one.
class Forecast {
 public:
  bool is_quick(uint64_t launch, Nanos time) const { return quick_.has(launch) && time >= doubted_until_; }

  void note(uint64_t launch, Nanos began, Nanos took, Nanos quick_limit) {
    // A kernel whose time depends on its data must not catch callers out again and again.
    constexpr Nanos kDoubt = 100;
    if (took > 4 * quick_limit && is_quick(launch, began)) doubted_until_ = began + kDoubt * took;
    quick_.set(launch, took < quick_limit);
  }

 private:
  RecentHashes quick_;
  std::atomic<Nanos> doubted_until_{0};
};

}  // namespace gocl
