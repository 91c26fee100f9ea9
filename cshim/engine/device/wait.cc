#include "device/wait.h"

#include <thread>

#include "base/os.h"

#include "base/os.h"

namespace gocl {
namespace {

// Callbacks ring these to end a sleep early. They last for ever, since a callback may come late, and
// sleepers also poll, since one may never come.
struct Bell {
  std::mutex mutex;
  std::condition_variable rung;
  uint64_t rings = 0;
};

Bell& bell_for(cl_event event) {
  static auto* bells = new std::array<Bell, 61>;
  return (*bells)[reinterpret_cast<uintptr_t>(event) / 16 % bells->size()];
}

void CL_CALLBACK ring_bell(cl_event /*event*/, cl_int /*status*/, void* which) {
  Bell& bell = *static_cast<Bell*>(which);
  {
    std::lock_guard lock(bell.mutex);
    ++bell.rings;
  }
  bell.rung.notify_all();
}

}  // namespace

bool is_complete(cl_event event) {
  auto status = GOCL_INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status < 0) fail_call(status, "a command on the device");
  return status == CL_COMPLETE;
}

bool Waiter::wait(Nanos deadline) {
  if (spins_ && spin(deadline)) return true;
  if (deadline != kNever || !hardware_->quirks.sleeps_while_waiting) return sleep(deadline);
  GOCL_CALL(clWaitForEvents, 1, &event_);
  return is_complete(event_);
}

bool Waiter::spin(Nanos deadline) {
  // A CPU device wants this core too. For others, a sleep's delay of 60 us must be small beside the wait.
  Nanos give_up = std::min(deadline, began_ + (hardware_->is_cpu() ? 60 * kMicrosecond : 3 * kMillisecond));
  // A short kernel on a CPU ends sooner if a lone caller keeps its core. Among several, the core is wanted.
  static const bool has_other_core = os::core_count() > 1;
  bool keeps_core = !hardware_->is_cpu() || (is_alone_ && has_other_core);
  Nanos keep_core_until = keeps_core ? began_ + 30 * kMicrosecond : 0;
  for (Nanos time = 0; time < give_up; time = now()) {
    if (is_complete(event_)) return true;
    if (time >= keep_core_until) {
      std::this_thread::yield();
    } else if (hardware_->is_cpu()) {
      for (int i = 0; i < 30; ++i) relax_cpu();  // asking takes the lock that the worker needs
    }
  }
  return false;
}

bool Waiter::sleep(Nanos deadline) {
  Bell& bell = bell_for(event_);
  if (!has_callback_ && hardware_->is_cpu() && now() < deadline) {
    has_callback_ = api.clSetEventCallback(event_, CL_COMPLETE, ring_bell, &bell) == CL_SUCCESS;
  }
  for (;;) {
    std::unique_lock lock(bell.mutex);
    uint64_t rings = bell.rings;
    lock.unlock();  // the driver may ring while it holds the event's lock
    if (is_complete(event_)) return true;
    Nanos time = now();
    if (time >= deadline) return false;
    // Naps grow with the wait, so that waking late costs a fixed small share of it.
    Nanos nap =
        std::clamp((time - began_) / 128, has_callback_ ? kMillisecond : kMicrosecond, 4 * kMillisecond);
    lock.lock();
    if (bell.rings == rings) wait_until(bell.rung, lock, std::min(deadline, time + nap));
  }
}

cl_int drain(cl_command_queue queue) noexcept {
  cl_int status = api.clFinish(queue);
  // The call itself may have failed, with the commands still running.
  if (status != CL_SUCCESS) api.clFinish(queue);
  return status;
}

}  // namespace gocl
