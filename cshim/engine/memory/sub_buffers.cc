#include "memory/sub_buffers.h"

namespace gocl {

cl_mem SubBuffers::acquire(Device& device, cl_mem whole, Region region) {
  std::lock_guard lock(mutex_);
  if (!entries_.contains(region)) {
    OwnedMem mem = create_sub_buffer(whole, region.first, region.second - region.first);
    entries_[region].mem = std::move(mem);
    if (device.quirks().orders_sub_buffers) stack_if_overlapping(region);
  }
  Entry& entry = entries_[region];
  ++entry.users;
  return entry.mem.get();
}

void SubBuffers::stack_if_overlapping(Region region) {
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

void SubBuffers::push(Region region) {
  hull_ = stack_.empty() ? region
                         : Region{std::min(hull_.first, region.first), std::max(hull_.second, region.second)};
  stack_.push_back(region);
  entries_[region].is_stacked = true;
}

void SubBuffers::release(Region region) noexcept {
  std::lock_guard lock(mutex_);
  if (auto entry = entries_.find(region); --entry->second.users == 0 && !entry->second.is_stacked) {
    apart_.erase(region.first);
    entries_.erase(entry);
  }
  for (; !stack_.empty() && entries_.find(stack_.back())->second.users == 0; stack_.pop_back())
    entries_.erase(stack_.back());
}

}  // namespace gocl
