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

// The end of a command that has been flushed. Its calls throw if the command failed.
class Completion {
 public:
  // Takes over the event, which may be null.
  explicit Completion(cl_event event = nullptr) : event_(event) {}

  cl_event event() const { return event_.get(); }
  // Whether the command is over and the host sees what it wrote. A worker may look for as long as `patience`.
  bool poll(const Hardware& hardware, Nanos patience = 0);
  // False if the wait ended first.
  bool wait(const Hardware& hardware, cl_command_queue queue, const Wait& wait);

 private:
  bool spin(const Hardware& hardware, const Wait& wait);

  OwnedEvent event_;
  Nanos first_poll_ = 0;
  std::shared_ptr<std::atomic<cl_int>> waited_;  // CL_RUNNING, and then what a watchdog's wait returned
  bool has_callback_ = false;
};

// Waits until the queue's commands are over, so that their memory may be freed. Returns the first failure.
cl_int drain(cl_command_queue queue) noexcept;

}  // namespace gocl
