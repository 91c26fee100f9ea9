// A device's memory: its budget, and a bounded pool of blocks to use again.
#pragma once

#include "memory/block.h"

namespace gocl {

// The size that a request is rounded up to: one of four for each power of two.
size_t bin_size(size_t size);

class Heap;

// The use of a block, whose contents are whatever its last user left. It must not outlive its heap.
class Lease {
 public:
  Lease() = default;
  Lease(Heap* heap, std::unique_ptr<Block> block, size_t shelf)
      : heap_(heap), block_(std::move(block)), shelf_(shelf) {}
  Lease(Lease&&) noexcept = default;
  Lease& operator=(Lease&&) = delete;
  ~Lease();

  Block& operator*() const { return *block_; }
  Block* operator->() const { return block_.get(); }

 private:
  Heap* heap_ = nullptr;
  std::unique_ptr<Block> block_;
  size_t shelf_ = 0;
};

class Heap {
 public:
  // A `budget` of 0 means GOCL_MEMORY, else all of the device's memory.
  Heap(std::shared_ptr<Device> device, uint64_t budget);
  ~Heap();
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  Device& device() const { return *device_; }
  uint64_t budget() const { return budget_; }

  // Throws at once if no allocation of this size could ever succeed.
  void check_size(uint64_t size) const;
  // Under pressure it empties the pool and tries again. Callers with different `lane`s share no lock for
  // small blocks.
  Lease lease(BlockSpec spec, size_t lane = 0);
  void trim();

 private:
  friend Lease;
  using Blocks = std::vector<std::unique_ptr<Block>>;
  static constexpr size_t kSmallShelves = 16;

  struct alignas(64) Shelf {
    std::mutex mutex;
    Blocks idle;  // the longest idle first
    uint64_t bytes = 0;
  };

  std::unique_ptr<Block> take(Shelf& shelf, const BlockSpec& spec);
  std::unique_ptr<Block> allocate(const BlockSpec& spec);
  void give_back(std::unique_ptr<Block> block, size_t shelf) noexcept;
  void write_off(const Block& block) noexcept;

  std::shared_ptr<Device> device_;
  uint64_t budget_, pool_limit_;
  std::atomic<uint64_t> used_{0};
  std::array<Shelf, kSmallShelves + 1> shelves_;  // the last holds large blocks
};

}  // namespace gocl
