#pragma once

#include "launch/binding.h"

namespace gocl {

// A command that has been checked, and owns all that it needs but the caller's slices.
class Task {
 public:
  virtual ~Task() = default;

  virtual std::string_view name() const = 0;
  // Whether the driver may keep the thread that starts it, for as long as it runs.
  virtual bool may_hold_thread() const { return false; }
  // Whether the driver can take it now. If so it has that right until it has left the device.
  virtual bool admit() { return true; }
  virtual void start(Stream& stream) = 0;
  virtual void left_device(bool /*ran*/) {}
  // After the stream has delivered.
  virtual void finish() {}

  bool is_lengthy() const { return !brief || host_bytes > (1 << 20); }
  void count_host_memory(const Binding& binding) {
    on_host = true;
    host_bytes += binding.size;
  }

  std::vector<Binding> bindings;
  // The host takes part, so it starts only after all before it has ended, and ends before any after it.
  bool on_host = false;
  size_t host_bytes = 0;  // that starting and finishing may have to copy
  uint64_t groups = 0;    // work-groups that it puts on the device
  bool brief = false;     // its work on the device, transfers aside, takes only microseconds
  // Set by start.
  bool in_place = false;   // the kernel writes the caller's memory itself
  bool was_quick = false;  // when it last ran
};

}  // namespace gocl
