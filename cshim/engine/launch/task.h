// Checks what callers ask for, and makes tasks of it.
#pragma once

#include "launch/binding.h"

namespace gocl {

// A form in which a driver has loaded a kernel: see schedule/variant_locks.h.
struct Variant {
  // One that shares its subject with no other.
  static Variant exclusive(uint64_t subject) { return {subject, next_serial(), 1}; }

  uint64_t subject = 0, kind = 0, width = 0;
};

// All that the scheduler knows of a task.
struct Needs {
  SlabVector<const void*> memory;  // the storage that it uses
  SlabVector<Variant> variants;
  uint64_t fingerprint = 0;  // equal for tasks that take about as long; 0 if there is no telling
  uint64_t groups = 0;       // work-groups that it puts on the device
  size_t host_bytes = 0;     // that starting and finishing it may have to copy
  // On an isolated device: the kernel or source that a crash would be held against, the supervisor's epoch,
  // and whether it has been beside a crash before.
  uint64_t identity = 0, epoch = 0;
  bool is_repeat = false;
  bool borrows_slices = false;
  bool holds_thread = false;  // starting it may block for any length of time
  // The host takes part, so it must not be on the device together with the task before it, or after it.
  bool waits_before = false, waits_after = false;
};

// A command that has been checked, and owns all that it needs but the caller's slices.
class Task {
 public:
  virtual ~Task() = default;
  static void* operator new(size_t size) { return Slabs::allocate(size, Lifetime::kUntilDone); }
  static void operator delete(void* task, size_t size) { Slabs::free(task, size); }

  // For errors and traces. It may be empty.
  virtual std::string_view name() const { return {}; }
  // Throws if its memory is mapped, or has died with a worker since the check. No driver notices either where
  // the host reaches that memory.
  virtual void require_memory() const {}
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
  void set_needs(const Device& device, uint64_t identity, bool on_host, size_t host_bytes) {
    needs.fingerprint = identity;
    for (const Binding& binding : bindings) {
      needs.fingerprint = hash_number(std::bit_width(binding.size), needs.fingerprint);
      needs.borrows_slices |= binding.is_host();
      if (!binding.memory) continue;
      needs.memory.reserve(bindings.size());
      needs.memory.push_back(binding.memory->order_key());
    }
    needs.host_bytes = host_bytes;
    needs.holds_thread = device.quirks().holds_its_caller;
    needs.waits_after = on_host;
    // Small transfers to a device's own memory are put in order by its queue.
    needs.waits_before =
        on_host && (device.wrap_alignment() != 0 || host_bytes > Stream::kLargestSmallTransfer);
  }

  void require_memory() const override {
    for (const Binding& binding : bindings) {
      if (!binding.memory) continue;
      binding.memory->require_contents();
      binding.memory->require_unmapped();
    }
  }

  SlabVector<Binding> bindings;
};

// Work for a host thread, such as a compilation. The function returns its sequel, or null.
class HostTask : public Task {
 public:
  explicit HostTask(std::function<std::unique_ptr<Task>()> work) : work_(std::move(work)) {}
  void start(Stream& /*stream*/) override { sequel = work_(); }

 private:
  std::function<std::unique_ptr<Task>()> work_;
};

// commands.cc: null for a marker or a barrier, which have no work of their own.
std::unique_ptr<Task> make_task(Runtime& runtime, const gocl_command& command);
// Prefixes a command's name to the message of the error being handled, and throws it on.
[[noreturn]] inline void rethrow_for(std::string_view name) {
  Error error = current_error();
  if (!name.empty()) error.message = cat({name, ": ", error.message});
  throw std::move(error);
}

// Gives new memory its contents, or zeros. With `from_copy` they are read as it starts, and not again.
std::unique_ptr<Task> make_initializer(Runtime& runtime, const Memory::Ptr& memory, const void* contents,
                                       bool from_copy);

// result.cc: the rules of gocl_execute. Sets the result's size and, for a picture, the index of the argument
// that gave it, or -1. If the result fits, returns the launch that fills it; else null.
std::unique_ptr<Task> make_execution(const gocl_command& command, gocl_result& result, int32_t& model);

// tune.cc: sets `best` to the launch's grid with the group that ran fastest, or with none if the planner's
// own choice did. The command must last, and the task's stream must be profiled.
std::unique_ptr<Task> make_tuning(const gocl_command& command, Nanos budget, gocl_grid& best);

}  // namespace gocl
