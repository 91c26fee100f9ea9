#pragma once

#include "launch/binding.h"

namespace gocl {

// A form in which a driver has loaded a kernel: see schedule/variant_locks.h.
struct Variant {
  // One that shares its subject with no other.
  static Variant exclusive(uint64_t subject) {
    static std::atomic<uint64_t> last_kind{0};
    return {subject, ++last_kind, 1};
  }

  uint64_t subject = 0, kind = 0, width = 0;
};

// All that the scheduler knows of a task.
struct Needs {
  std::vector<const void*> memory;  // the storage that it uses
  std::vector<Variant> variants;
  uint64_t fingerprint = 0;   // equal for tasks that take about as long; 0 if there is no telling
  uint64_t groups = 0;        // work-groups that it puts on the device
  size_t host_bytes = 0;      // that starting and finishing it may have to copy
  bool holds_thread = false;  // starting it may block for any length of time
  // The host takes part, so it must not be on the device together with the task before it, or after it.
  bool waits_before = false, waits_after = false;
};

// A command that has been checked, and owns all that it needs but the caller's slices.
class Task {
 public:
  virtual ~Task() = default;

  // For errors and traces. It may be empty.
  virtual std::string_view name() const { return {}; }
  virtual void start(Stream& stream) = 0;
  // After the stream has finished. It has `delivered` the results, unless the task failed or was cancelled.
  virtual void finish(Stream& /*stream*/, bool /*delivered*/) {}

  Needs needs;
  std::unique_ptr<Task> sequel;  // once it has finished: what runs next in its place
};

// A task on buffers, images and slices.
class DeviceTask : public Task {
 public:
  // Works out the needs that follow from the bindings. `identity` tells the kind of work from others.
  void set_needs(const Device& device, uint64_t identity, bool on_host, size_t host_bytes);

  std::vector<Binding> bindings;
};

// Work for a host thread, such as a compilation. The function returns its sequel, or null.
class HostTask : public Task {
 public:
  explicit HostTask(std::function<std::unique_ptr<Task>()> work) : work_(std::move(work)) {}
  void start(Stream& /*stream*/) override { sequel = work_(); }

 private:
  std::function<std::unique_ptr<Task>()> work_;
};

}  // namespace gocl
