// The sub-buffers of one buffer.
//
// NVIDIA's driver crashes unless sub-buffers that overlap are released in the reverse of the order in which
// they were made. There, one that is no longer used stays until those made after it have gone.
#pragma once

#include "memory/block.h"

namespace gocl {

class SubBuffers {
 public:
  using Region = std::pair<size_t, size_t>;  // the first byte, and one past the last

  // Equal regions share one. Each call is matched by a release.
  cl_mem acquire(Device& device, cl_mem whole, Region region) {
    std::lock_guard lock(mutex_);
    if (!entries_.contains(region)) {
      entries_.emplace(region, Entry{create_sub_buffer(whole, region.first, region.second - region.first)});
      if (device.quirks().orders_sub_buffers) stack_if_overlapping(region);
    }
    Entry& entry = entries_[region];
    ++entry.users;
    return entry.mem.get();
  }

  void release(Region region) noexcept {
    std::lock_guard lock(mutex_);
    if (auto entry = entries_.find(region); --entry->second.users == 0 && !entry->second.is_stacked) {
      apart_.erase(region.first);
      entries_.erase(entry);
    }
    for (; !stack_.empty() && entries_.find(stack_.back())->second.users == 0; stack_.pop_back())
      entries_.erase(stack_.back());
  }

 private:
  struct Entry {
    OwnedMem mem;
    size_t users = 0;
    bool is_stacked = false;
  };

  void stack_if_overlapping(Region region) {
    bool overlaps = !stack_.empty() && region.first < hull_.second && hull_.first < region.second;
    for (auto after = apart_.lower_bound(region.second);
         after != apart_.begin() && std::prev(after)->second > region.first;) {
      push(*std::prev(after));
      apart_.erase(std::prev(after));
      overlaps = true;
    }
    if (overlaps) return push(region);
    apart_.insert(region);
  }

  void push(Region region) {
    if (stack_.empty()) hull_ = region;
    hull_ = {std::min(hull_.first, region.first), std::max(hull_.second, region.second)};
    stack_.push_back(region);
    entries_[region].is_stacked = true;
  }

  std::mutex mutex_;
  std::map<Region, Entry> entries_;
  std::map<size_t, size_t> apart_;  // the regions that overlap no other, where that matters
  std::vector<Region> stack_;       // the rest, oldest first
  Region hull_;                     // of the stack
};

}  // namespace gocl
