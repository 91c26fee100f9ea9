#pragma once

#include "launch/binding.h"

namespace gocl {

// GOCL_CHECK: zones of a known byte on both sides of an argument, which show a kernel's overrun.
class Guard {
 public:
  // Leases room for parameter `index`. `reach` is how far the grid would get with an element each.
  Guard(Stream& stream, size_t index, size_t size, uint64_t reach)
      : index_(index),
        size_(size),
        zone_(std::bit_ceil(std::clamp<uint64_t>(std::max<uint64_t>(size, reach), 64 << 10, 16 << 20))),
        // Each parameter has its own, or a kernel that copies past both ends would go unseen.
        mark_(static_cast<char>(0xA5 + 2 * index)),
        block_(&stream.lease({BlockSpec::kDevice, size + 2 * zone_})) {
    for (size_t at : {size_t{0}, zone_ + size_})
      stream.fill(Location::of_block(*block_, at), zone_, {&mark_, 1});
  }

  Block& block() const { return *block_; }
  // Bytes on each side, and so the argument's offset in the block.
  size_t zone() const { return zone_; }

  void fetch(Stream& stream) {
    fetched_ = stream.scratch(2 * zone_);
    stream.download(Location::of_host(fetched_), Location::of_block(*block_), {zone_});
    stream.download(Location::of_host(fetched_ + zone_), Location::of_block(*block_, zone_ + size_), {zone_});
  }

  // Throws, naming the parameter, if the fetched zones have changed.
  void verify(const Kernel& kernel) const {
    std::string_view zones(reinterpret_cast<const char*>(fetched_), 2 * zone_);
    size_t first = zones.find_first_not_of(mark_);
    if (first == zones.npos) return;
    bool before = first < zone_;
    refuse_argument(
        kernel, index_, cat({size_, " bytes"}),
        {"overrun: the kernel wrote up to ",
         before ? zone_ - first : zones.find_last_not_of(mark_) + 1 - zone_,
         before ? " bytes before the start" : " bytes past the end", " of its ", size_, " bytes"});
  }

 private:
  size_t index_, size_, zone_;
  char mark_;
  Block* block_;
  std::byte* fetched_ = nullptr;
};

}  // namespace gocl
