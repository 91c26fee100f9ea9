// GOCL_CHECK: zones of a known byte on both sides of an argument, which show a kernel's overrun.
#pragma once

#include "launch/binding.h"

namespace gocl {

class Guard {
 public:
  // Leases room for parameter `index`. `reach` is how far the grid would get with an element each.
  Guard(Stream& stream, size_t index, size_t size, uint64_t reach);

  Block& block() const { return *block_; }
  // Bytes on each side, and so the argument's offset in the block.
  size_t zone() const { return zone_; }

  void fetch(Stream& stream);
  // Throws, naming the parameter, if the fetched zones have changed.
  void verify(const Kernel& kernel) const;

 private:
  size_t index_, size_, zone_;
  char mark_;
  Block* block_;
  std::byte* fetched_ = nullptr;
};

}  // namespace gocl
