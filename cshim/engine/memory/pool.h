// A device's memory: its budget, and a bounded pool of blocks to use again.
#pragma once

#include "memory/block.h"

namespace gocl {

// The size that a request is rounded up to: one of four for each power of two.
inline size_t bin_size(size_t size) {
  constexpr size_t kSmallestBlock = 256;
  if (size <= kSmallestBlock) return kSmallestBlock;
  size_t step = std::bit_floor(size) / 4;
  return (size + step - 1) / step * step;
}

class MemoryPool;

struct ReturnToPool {
  void operator()(Block* block) const;

  MemoryPool* pool = nullptr;  // null for another library's memory
  size_t list = 0;
};

// The use of a block, whose contents are whatever its last user left. It must not outlive its pool.
using BlockLease = std::unique_ptr<Block, ReturnToPool>;

class MemoryPool : NonCopyable {
 public:
  // A `budget` of 0 means GOCL_MEMORY, else all of the device's memory.
  MemoryPool(std::shared_ptr<Device> device, uint64_t budget);
  ~MemoryPool() { trim(); }

  Device& device() const { return *device_; }
  uint64_t budget() const { return budget_; }

  // Throws at once if no allocation of this size could ever succeed.
  void check_size(uint64_t size) const {
    const gocl_device_info& info = device_->info();
    if (size <= info.max_alloc) return;
    fail(GOCL_ERROR_OUT_OF_MEMORY, {size, " bytes is more than ", info.name, " allows in one allocation (",
                                    info.max_alloc, "); split the data"});
  }

  // Under pressure it empties the pool and tries again. Callers with different `caller` numbers share no lock
  // for small blocks.
  BlockLease lease(BlockSpec spec, size_t caller = 0);
  void trim();

 private:
  friend ReturnToPool;
  using Blocks = std::vector<std::unique_ptr<Block>>;
  static constexpr size_t kSmallLists = 16;

  struct alignas(64) FreeList {
    std::mutex mutex;
    Blocks idle;  // the longest idle first
    uint64_t bytes = 0;
  };

  std::unique_ptr<Block> take(FreeList& list, const BlockSpec& spec);
  std::unique_ptr<Block> allocate(const BlockSpec& spec);
  void give_back(std::unique_ptr<Block> block, size_t list) noexcept;
  void write_off(const Block& block) noexcept;

  std::shared_ptr<Device> device_;
  uint64_t budget_, pool_limit_;
  std::atomic<uint64_t> used_{0};
  std::array<FreeList, kSmallLists + 1> free_lists_;  // the last holds large blocks
};

}  // namespace gocl
