#pragma once

#include "base/standard.h"

namespace gocl {

// A few hashes that were noted lately. Safe without a lock; a note may be lost.
class RecentHashes {
 public:
  bool has(uint64_t hash) const { return hashes_[hash % kSlots].load(std::memory_order_relaxed) == hash; }
  void note(uint64_t hash) { hashes_[hash % kSlots].store(hash, std::memory_order_relaxed); }

 private:
  static constexpr size_t kSlots = 31;

  std::array<std::atomic<uint64_t>, kSlots> hashes_{};
};

}  // namespace gocl
