#pragma once

#include <shared_mutex>

#include "base/standard.h"

namespace gocl {

// Whether a call has been cancelled. Every write to the caller's memory goes through it.
class Cancellation {
 public:
  bool is_set() const { return is_set_; }
  void set() { is_set_ = true; }
  // After set(): once this returns, nothing writes any more.
  void wait_for_writers() { std::lock_guard lock(writing_); }

  // Calls write(), which takes milliseconds at most, unless the call is cancelled. `self` may be null.
  template <class Write>
  static void guard(Cancellation* self, Write write) {
    if (self == nullptr) return write();
    std::shared_lock lock(self->writing_);
    if (!self->is_set_) write();
  }

 private:
  std::atomic<bool> is_set_{false};
  std::shared_mutex writing_;
};

}  // namespace gocl
