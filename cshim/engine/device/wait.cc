#include "device/wait.h"

namespace gocl {
namespace {

// Callbacks use these to end a sleep early. They last for ever, since a callback may come late, and
// sleepers also poll, since one may never come.
struct Notifier {
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<uint64_t> count{0};
};

void CL_CALLBACK notify(cl_event /*event*/, cl_int /*status*/, void* which) {
  Notifier& notifier = *static_cast<Notifier*>(which);
  std::unique_lock lock(notifier.mutex);
  ++notifier.count;
  lock.unlock();
  notifier.changed.notify_all();
}

bool spin_for_event(bool is_cpu, cl_event event, const Wait& wait) {
  Nanos start = now();
  // A CPU device wants this core too. For others, a sleep's delay of 60 us must be small beside the wait.
  if (is_cpu && wait.began + wait.expected - start > 50 * kMicrosecond) return false;
  // A short kernel on a CPU ends sooner if a lone caller keeps its core. Among several, the core is wanted.
  static const bool has_other_core = os::core_count() > 1;
  Nanos keep_core = !is_cpu || (wait.other_work == 0 && has_other_core) ? 30 * kMicrosecond : 0;
  Nanos give_up = is_cpu ? start + 60 * kMicrosecond : wait.began + 3 * kMillisecond;
  for (Nanos time = start; time < give_up && !wait.has_ended(time); time = now()) {
    if (is_complete(event)) return true;
    if (time >= start + keep_core) {
      std::this_thread::yield();
    } else if (is_cpu) {
      for (int i = 0; i < 30; ++i) relax_cpu();  // asking takes the lock that the worker needs
    }
  }
  return false;
}

}  // namespace

bool is_complete(cl_event event) {
  auto status = GOCL_INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status < 0) fail_call(status, "a command on the device");
  return status == CL_COMPLETE;
}

bool wait_for_event(const Hardware& hardware, cl_event event, const Wait& wait, bool& has_callback) {
  if (wait.deadline == 0) return is_complete(event);
  if (spin_for_event(hardware.is_cpu(), event, wait)) return true;
  if (!wait.may_end_early() && hardware.quirks.sleeps_while_waiting) {
    GOCL_CALL(clWaitForEvents, 1, &event);
    return is_complete(event);
  }
  static auto* notifiers = new std::array<Notifier, 61>;
  Notifier& notifier = (*notifiers)[reinterpret_cast<uintptr_t>(event) / 16 % notifiers->size()];
  if (!has_callback && hardware.is_cpu())
    has_callback = api.clSetEventCallback(event, CL_COMPLETE, notify, &notifier) == CL_SUCCESS;
  for (uint64_t count = notifier.count; !is_complete(event); count = notifier.count) {
    Nanos time = now();
    if (wait.has_ended(time)) return false;
    // Naps grow with the wait, so that waking late costs a fixed small share of it.
    Nanos nap =
        std::clamp((time - wait.began) / 128, has_callback ? kMillisecond : kMicrosecond, 4 * kMillisecond);
    std::unique_lock lock(notifier.mutex);
    if (notifier.count == count) wait_until(notifier.changed, lock, std::min(wait.deadline, time + nap));
  }
  return true;
}

cl_int drain(cl_command_queue queue) noexcept {
  cl_int status = api.clFinish(queue);
  // The call itself may have failed, with the commands still running.
  if (status != CL_SUCCESS) api.clFinish(queue);
  return status;
}

}  // namespace gocl
