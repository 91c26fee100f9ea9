#pragma once

#include <array>
#include <atomic>
#include <utility>

namespace gocl {

// Lends up to N reusable objects, without a lock. A borrower who finds an empty object fills it; one
// who finds none free gets a private spare.
template <class T, size_t N>
class Rack {
  struct alignas(64) Slot {
    std::atomic<bool> taken{false};
    T object{};
  };

 public:
  class Loan {
   public:
    Loan() = default;
    Loan(Loan&& other) noexcept { swap(other); }
    Loan& operator=(Loan&& other) noexcept {
      Loan(std::move(other)).swap(*this);
      return *this;
    }
    ~Loan() {
      if (slot_ != nullptr) slot_->taken.store(false, std::memory_order_release);
    }

    T& operator*() { return slot_ != nullptr ? slot_->object : spare_; }
    T* operator->() { return &**this; }
    bool is_spare() const { return slot_ == nullptr; }
    // N for a spare.
    size_t index() const { return index_; }

   private:
    friend Rack;
    void swap(Loan& other) {
      std::swap(slot_, other.slot_);
      std::swap(index_, other.index_);
      std::swap(spare_, other.spare_);
    }

    Slot* slot_ = nullptr;
    size_t index_ = N;
    T spare_{};
  };

  Loan borrow() {
    Loan loan;
    for (size_t i = 0; i < N; ++i) {
      std::atomic<bool>& taken = slots_[i].taken;
      if (taken.load(std::memory_order_relaxed) || taken.exchange(true, std::memory_order_acquire)) continue;
      loan.slot_ = &slots_[i];
      loan.index_ = i;
      break;
    }
    return loan;
  }

 private:
  std::array<Slot, N> slots_;
};

}  // namespace gocl
