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

// Some drivers report a reset of the device only to clWaitForEvents, which nothing can end early. So a
// command that has been polled for this long gets a watchdog: a thread that makes that call.
constexpr Nanos kWatchdogAfter = kSecond;

std::shared_ptr<std::atomic<cl_int>> start_watchdog(cl_event event) {
  auto waited = std::make_shared<std::atomic<cl_int>>(CL_RUNNING);
  std::thread([waited, event, kept = retain_event(event)] {
    *waited = api.clWaitForEvents(1, &event);
  }).detach();
  return waited;
}

}  // namespace

bool Completion::poll(const Hardware& hardware, Nanos patience) {
  cl_event event = event_.get();
  bool has_waited = waited_ && *waited_ <= CL_SUCCESS;
  auto status = is_proxy(event) ? poll_in_worker(event, patience)
                                : GOCL_INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status < 0) fail_call(status, "a command on the device");
  if (status == CL_COMPLETE && is_proxy(event)) return true;
  // Only a wait is a synchronisation point.
  if (has_waited || status == CL_COMPLETE) {
    check(has_waited ? waited_->load() : api.clWaitForEvents(1, &event), "clWaitForEvents");
    return true;
  }
  if (hardware.quirks.shows_faults_to_polls || waited_) return false;
  if (first_poll_ == 0) first_poll_ = now();
  if (now() - first_poll_ > kWatchdogAfter) waited_ = start_watchdog(event);
  return false;
}

bool Completion::spin(const Hardware& hardware, const Wait& wait) {
  Nanos start = now();
  bool is_cpu = hardware.is_cpu();
  // A CPU device wants this core too. For others, a sleep's delay of 60 us must be small beside the wait.
  if (is_cpu && wait.began + wait.expected - start > 50 * kMicrosecond) return false;
  // A short kernel on a CPU ends sooner if a lone caller keeps its core. Among several, the core is wanted.
  static const bool has_other_core = os::core_count() > 1;
  Nanos keep_core = !is_cpu || (wait.other_work == 0 && has_other_core) ? 30 * kMicrosecond : 0;
  Nanos give_up = is_cpu ? start + 60 * kMicrosecond : wait.began + 3 * kMillisecond;
  for (Nanos time = start; time < give_up && !wait.has_ended(time); time = now()) {
    if (poll(hardware, 60 * kMicrosecond)) return true;
    if (is_cpu && hardware.supervisor) break;
    if (time >= start + keep_core) {
      std::this_thread::yield();
    } else if (is_cpu) {
      for (int i = 0; i < 30; ++i) relax_cpu();  // asking takes the lock that the worker needs
    }
  }
  return false;
}

bool Completion::wait(const Hardware& hardware, cl_command_queue queue, const Wait& wait) {
  if (wait.deadline == 0) return poll(hardware);
  if (spin(hardware, wait)) return true;
  // Should a release of the driver differ, that costs time and no more.
  if (hardware.quirks.starts_unflushed) GOCL_CALL(clFlush, queue);
  cl_event event = event_.get();
  if (!wait.may_end_early() && hardware.quirks.sleeps_while_waiting) {
    GOCL_CALL(clWaitForEvents, 1, &event);
    return poll(hardware);
  }
  static auto* notifiers = new std::array<Notifier, 61>;
  Notifier& notifier = (*notifiers)[reinterpret_cast<uintptr_t>(event) / 16 % notifiers->size()];
  if (!has_callback_ && hardware.is_cpu())
    has_callback_ = api.clSetEventCallback(event, CL_COMPLETE, notify, &notifier) == CL_SUCCESS;
  for (uint64_t count = notifier.count; !poll(hardware); count = notifier.count) {
    Nanos time = now();
    if (wait.has_ended(time)) return false;
    // Naps grow with the wait, so that waking late costs a fixed small share of it.
    Nanos nap =
        std::clamp((time - wait.began) / 128, has_callback_ ? kMillisecond : kMicrosecond, 4 * kMillisecond);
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
