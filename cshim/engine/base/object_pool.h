#pragma once

#include "base/standard.h"

namespace gocl {

// Lends up to N reusable objects, without a lock. A borrower who finds an empty object fills it; one
// who finds none free gets a private spare.
template <class T, size_t N>
class ObjectPool {
  struct alignas(64) Slot {
    std::atomic<bool> taken{false};
    T object{};
  };
  struct Vacate {
    void operator()(Slot* slot) const { slot->taken.store(false, std::memory_order_release); }
  };

 public:
  class Lease {
   public:
    Lease() = default;
    Lease(Slot* slot, size_t index) : slot_(slot), index_(index) {}

    T& operator*() { return slot_ != nullptr ? slot_->object : spare_; }
    T* operator->() { return &**this; }
    bool is_spare() const { return slot_ == nullptr; }
    // N for a spare.
    size_t index() const { return index_; }

   private:
    std::unique_ptr<Slot, Vacate> slot_;
    size_t index_ = N;
    T spare_{};
  };

  Lease borrow() {
    for (size_t i = 0; i < N; ++i) {
      std::atomic<bool>& taken = slots_[i].taken;
      if (!taken.load(std::memory_order_relaxed) && !taken.exchange(true, std::memory_order_acquire))
        return {&slots_[i], i};
    }
    return {};
  }

 private:
  std::array<Slot, N> slots_;
};

}  // namespace gocl
