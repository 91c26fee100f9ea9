// What the ABI's entry points share. They only translate.
#pragma once

#include "schedule/device_job.h"

namespace gocl {

// The exception being handled, as an error that the caller owns.
gocl_error* export_current_error() noexcept;

// The one place where exceptions become return values.
template <class Body>
gocl_error* guarded(Body body) noexcept {
  try {
    body();
    return nullptr;
  } catch (...) {
    return export_current_error();
  }
}

[[noreturn]] void refuse_null(const char* name);

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

#define GOCL_REQUIRED(pointer) ::gocl::required(pointer, #pointer)

// For work outside a job: fails fast on a lost device, and finds out if a failure has lost it.
template <class Body>
void on_device(Runtime& runtime, Body body) {
  runtime.device->throw_if_lost();
  try {
    body();
  } catch (Error& error) {
    runtime.device->diagnose(error);
    throw;
  }
}

// A handle is the event itself, which saves an allocation for each command.
gocl_event* export_event(const Event::Ptr& event);
const Event::Ptr& event_of(gocl_event* event, const char* name = "event");

// A blocking call with no commands yet.
Job::Ptr new_call(const std::shared_ptr<Runtime>& runtime, const gocl_pending* pending,
                  bool profiled = false);
// Adds a last command to the call, and runs it. With `pending` it may return before that is done.
void run_call(const Job::Ptr& call, std::unique_ptr<Task> last, gocl_pending* pending);

// A copy with a NUL after it, for gocl_free.
char* export_bytes(std::string_view bytes);

template <class T>
uintptr_t export_raw(T* handle) {
  return reinterpret_cast<uintptr_t>(handle);
}

}  // namespace gocl
