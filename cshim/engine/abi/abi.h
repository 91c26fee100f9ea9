// What the ABI's entry points share. They only translate.
#pragma once

#include "schedule/device_job.h"
#include "schedule/scheduler.h"

namespace gocl {

// The exception being handled, as an error that the caller owns.
gocl_error* export_current_error() noexcept;

// The one place where exceptions become return values.
gocl_error* guarded(auto body) noexcept {
  try {
    body();
    return nullptr;
  } catch (...) {
    return export_current_error();
  }
}

[[noreturn]] inline void refuse_null(const char* name) { refuse({name, " is null"}); }

auto& required(auto* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

#define GOCL_REQUIRED(pointer) ::gocl::required(pointer, #pointer)

// An entry point with one output, which gets what make() returns.
gocl_error* produce(auto* output, const char* name, auto make) noexcept {
  return guarded([&] {
    auto& out = required(output, name);
    out = make();
  });
}

// For work outside a job: finds out if a failure has lost the device. Beside a worker's death it runs once
// more.
auto with_driver(Device& device, auto body) {
  for (bool is_repeat = false;; is_repeat = true) {
    std::shared_ptr<Worker> worker = device.is_isolated() ? device.supervisor()->worker() : nullptr;
    try {
      return body();
    } catch (Error& error) {
      device.diagnose(error, worker);
      if (!worker || !worker->has_ended() || is_repeat) throw;
    }
  }
}

// The same, but it fails fast on a lost device.
auto on_device(Runtime& runtime, auto body) {
  runtime.device->throw_if_lost();
  return with_driver(*runtime.device, body);
}

// A handle is the event itself, which saves an allocation for each command.
inline gocl_event* export_event(const Event::Ptr& event) {
  event->handle = event;
  Stats::of_process().add(&gocl_stats::events);
  return reinterpret_cast<gocl_event*>(event.get());
}

inline const Event::Ptr& event_of(gocl_event* event, const char* name = "event") {
  return required(reinterpret_cast<Event*>(event), name).handle;
}

// How long a call that may be cancelled waits before it hands back a job.
inline constexpr Nanos kPatience = 2 * kMillisecond;

// A blocking call with no commands yet.
inline Job::Ptr new_call(const std::shared_ptr<Runtime>& runtime, const gocl_pending* pending,
                         bool profiled = false) {
  // Not the handles' own pointer: see export_device.
  auto call = std::make_shared<DeviceJob>(runtime->shared_from_this(), profiled);
  call->is_call = true;
  call->is_cancellable = pending != nullptr && pending->is_cancelable != 0;
  return call;
}

// Adds a last command to the call, and runs it. With `pending` it may return before that is done.
inline void run_call(const Job::Ptr& call, std::unique_ptr<Task> last, gocl_pending* pending) {
  Event::Ptr event = call->events.emplace_back(Event::make(std::move(last)));
  bool may_leave = pending != nullptr && pending->is_cancelable != 0;
  Scheduler::get().call(call, may_leave ? Blocking::kBriefly : Blocking::kIndefinitely,
                        may_leave ? kPatience : kNever);
  if (!Scheduler::get().wait(event, pending != nullptr ? 0 : -1))
    pending->job = reinterpret_cast<gocl_job*>(export_event(event));
}

// A copy with a NUL after it, for gocl_free.
inline char* export_bytes(std::string_view bytes) {
  auto* copy = static_cast<char*>(std::calloc(bytes.size() + 1, 1));
  if (copy == nullptr) throw std::bad_alloc();
  bytes.copy(copy, bytes.size());
  return copy;
}

// An isolated device has no handles that another library could use.
inline uintptr_t export_raw(const void* handle) { return is_proxy(handle) ? 0 : to_word(handle); }

}  // namespace gocl
