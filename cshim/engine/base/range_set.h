#pragma once

#include <shared_mutex>

#include "base/standard.h"

namespace gocl {

// A few ranges of bytes, which may overlap. While there are none, asking takes no lock.
class RangeSet {
 public:
  // Each add is matched by a remove.
  void add(uintptr_t start, size_t size) {
    std::lock_guard lock(mutex_);
    ranges_.emplace_back(start, start + size);
    has_any_ = true;
  }

  void remove(uintptr_t start, size_t size) {
    std::lock_guard lock(mutex_);
    ranges_.erase(std::ranges::find(ranges_, Range(start, start + size)));
    has_any_ = !ranges_.empty();
  }

  // Whether one of them holds all of these bytes, or any of them.
  bool covers(uintptr_t start, size_t size) const {
    return any_of([=](Range range) { return range.first <= start && start + size <= range.second; });
  }

  bool overlaps(uintptr_t start, size_t size) const {
    return any_of(
        [=](Range range) { return std::max(range.first, start) < std::min(range.second, start + size); });
  }

 private:
  using Range = std::pair<uintptr_t, uintptr_t>;  // the first byte, and one past the last

  bool any_of(auto matches) const {
    if (!has_any_) return false;
    std::shared_lock lock(mutex_);
    return std::ranges::any_of(ranges_, matches);
  }

  mutable std::shared_mutex mutex_;
  std::vector<Range> ranges_;
  std::atomic<bool> has_any_{false};
};

}  // namespace gocl
