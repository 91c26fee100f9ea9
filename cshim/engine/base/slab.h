// Small objects that are made for each command and die in bursts, without a malloc and a free for each.
#pragma once

#include "base/standard.h"

namespace gocl {

// Makes objects side by side. A slab's memory is freed with the last of them.
template <class T, size_t kPerSlab>
class Slabs {
 public:
  std::shared_ptr<T> make() {
    std::lock_guard lock(mutex_);
    if (used_ == kPerSlab) {
      slab_ = std::shared_ptr<Cell[]>(new Cell[kPerSlab]);
      used_ = 0;
    }
    return std::allocate_shared<T>(InCell<T>(std::shared_ptr<Cell>(slab_, slab_.get() + used_++)));
  }

 private:
  // An object with its shared_ptr's counts and allocator.
  struct Cell {
    alignas(std::max_align_t) std::byte bytes[sizeof(T) + 48];
  };

  template <class U>
  struct InCell {
    using value_type = U;

    explicit InCell(std::shared_ptr<Cell> its_cell) : cell(std::move(its_cell)) {}
    template <class Other>
    explicit InCell(const InCell<Other>& other) : cell(other.cell) {}

    U* allocate(size_t /*one*/) {
      static_assert(sizeof(U) <= sizeof(Cell));
      return reinterpret_cast<U*>(cell->bytes);
    }
    void deallocate(U* /*object*/, size_t /*one*/) {}
    bool operator==(const InCell&) const = default;

    std::shared_ptr<Cell> cell;
  };

  std::mutex mutex_;
  std::shared_ptr<Cell[]> slab_;
  size_t used_ = kPerSlab;
};

}  // namespace gocl
