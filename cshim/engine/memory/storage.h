// The memory behind buffers, and how long it lives.
#pragma once

#include "base/range_set.h"
#include "memory/pool.h"
#include "memory/sub_buffers.h"

namespace gocl {

// What a buffer shares with its slices.
struct Storage {
  Storage(std::shared_ptr<MemoryPool> its_pool, BlockLease its_block)
      : pool(std::move(its_pool)),
        block(std::move(its_block)),
        alive(pool->device().stats(),
              block->spec().kind == BlockSpec::kImage ? &gocl_stats::images : &gocl_stats::buffers) {}
  Storage(const std::shared_ptr<MemoryPool>& its_pool, const BlockSpec& spec)
      : Storage(its_pool, its_pool->lease(spec)) {}

  std::shared_ptr<MemoryPool> pool;
  BlockLease block;
  SubBuffers parts;
  RangeSet mapped;  // the offsets that the host is being shown
  Alive alive;
  size_t size = block->spec().size;  // that was asked for, where the block has more
  const void* order_key = this;      // commands are ordered by it, and all of SVM has one
};

// A device's SVM buffers. A kernel may reach any from another, so one that is closed stays until the launches
// made before that are over.
class SvmList : public std::enable_shared_from_this<SvmList> {
 public:
  // Closed buffers, and a null for each launch, in the order of time.
  using History = std::list<std::shared_ptr<Storage>>;

  // Keeps what a launch that is made now may reach.
  class Hold : NonCopyable {
   public:
    explicit Hold(SvmList& list) : list_(list) {
      std::lock_guard lock(list_.mutex_);
      at_ = list_.history_.emplace(list_.history_.end());
    }
    ~Hold() {
      list_.change([&] { list_.history_.erase(at_); });
    }

    std::vector<void*> reachable() const {
      std::lock_guard lock(list_.mutex_);
      std::vector<void*> all(list_.open_.begin(), list_.open_.end());
      for (auto later = at_; later != list_.history_.end(); ++later) {
        if (*later) all.push_back((*later)->block->svm());
      }
      return all;
    }

   private:
    SvmList& list_;
    History::iterator at_;
  };

  // The buffer is open for as long as the result lives.
  std::shared_ptr<Storage> add(const std::shared_ptr<Storage>& storage) {
    storage->order_key = this;
    auto close = [self = shared_from_this(), node = History{storage}](Storage* closed) mutable {
      self->change([&] {
        self->open_.erase(closed->block->svm());
        self->history_.splice(self->history_.end(), node);
      });
    };
    std::shared_ptr<Storage> open(storage.get(), std::move(close));
    change([&] { open_.insert(storage->block->svm()); });
    return open;
  }

 private:
  void change(auto body) {
    History unreachable;  // freed after the lock, as that calls the driver
    std::lock_guard lock(mutex_);
    body();
    unreachable.splice(unreachable.end(), history_, history_.begin(), std::ranges::find(history_, nullptr));
  }

  std::mutex mutex_;
  std::set<void*> open_;
  History history_;
};

}  // namespace gocl
