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
  cl_mem acquire(Device& device, cl_mem whole, Region region);
  void release(Region region) noexcept;

 private:
  struct Entry {
    OwnedMem mem;
    size_t users = 0;
    bool is_stacked = false;
  };

  void stack_if_overlapping(Region region);
  void push(Region region);

  std::mutex mutex_;
  std::map<Region, Entry> entries_;
  std::map<size_t, size_t> apart_;  // the regions that overlap no other, where that matters
  std::vector<Region> stack_;       // the rest, oldest first
  Region hull_;                     // of the stack
};

}  // namespace gocl
