// Waiting for the device: a brief spin, then sleep. A deadline or a cancellation ends a wait early.
#pragma once

#include <shared_mutex>

#include "base/clock.h"
#include "device/list.h"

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

struct Wait {
  bool may_end_early() const { return deadline != kNever || cancellation != nullptr; }
  bool has_ended(Nanos time) const { return time >= deadline || (cancellation && cancellation->is_set()); }

  Nanos deadline = kNever;                     // 0 only looks
  const Cancellation* cancellation = nullptr;  // ends it early too
  // These choose only between spinning and sleeping.
  Nanos began = 0, expected = 0;  // of the commands
  Nanos other_work = 0;           // what else the device is expected to do
};

// Whether the event is complete. Throws if its command failed.
bool is_complete(cl_event event);
// False if the wait ended first. The event's queue has been flushed.
bool wait_for_event(const Hardware& hardware, cl_event event, const Wait& wait, bool& has_callback);
// Waits until the queue's commands are over, so that their memory may be freed. Returns the first failure.
cl_int drain(cl_command_queue queue) noexcept;

}  // namespace gocl
