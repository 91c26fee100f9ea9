// Waiting for the device: a brief spin, then sleep.
#pragma once

#include "base/clock.h"
#include "device/list.h"

namespace gocl {

// Whether the event is complete. Throws if its command failed.
bool is_complete(cl_event event);

// The wait for one event, which may be taken up again after a deadline.
class Waiter {
 public:
  Waiter() = default;
  // The event's queue has been flushed. `is_alone` says that the device has no other work.
  Waiter(const Hardware& hardware, cl_event event, bool spins, bool is_alone)
      : hardware_(&hardware), event_(event), began_(now()), spins_(spins), is_alone_(is_alone) {}

  // False if the deadline came first.
  bool wait(Nanos deadline);

 private:
  bool spin(Nanos deadline);
  bool sleep(Nanos deadline);

  const Hardware* hardware_ = nullptr;
  cl_event event_ = nullptr;
  Nanos began_ = 0;
  bool spins_ = true, is_alone_ = false, has_callback_ = false;
};

// Waits until the queue's commands are over, so that their memory may be freed, and returns the first
// failure.
cl_int drain(cl_command_queue queue) noexcept;

}  // namespace gocl
