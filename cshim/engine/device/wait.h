// Waiting for the device: a brief spin, then sleep. A deadline or a cancellation ends a wait early.
#pragma once

#include "base/cancellation.h"
#include "base/clock.h"
#include "device/list.h"

namespace gocl {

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
