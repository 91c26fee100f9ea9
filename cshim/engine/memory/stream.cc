#include "memory/stream.h"

namespace gocl {

cl_command_queue Stream::queue() {
  if (!*queue_) queue_ = device().lease_queue(profiled_);
  return queue_->get();
}

Block& Stream::lease(const BlockSpec& spec) {
  queue();
  leases_.reserve(4);
  return *leases_.emplace_back(pool_.lease(spec, queue_.index()));
}

void Stream::note_event(cl_event event, bool timed) {
  last_ = OwnedEvent(event);
  is_flushed_ = has_callback_ = false;
  if (!timed) return;
  if (!first_timed_) first_timed_ = retain_event(event);
  last_timed_ = retain_event(event);
}

void Stream::mark() {
  cl_event event = nullptr;
  is_busy_ = true;
  GOCL_CALL(clEnqueueMarkerWithWaitList, queue(), 0, nullptr, &event);
  note_event(event, false);
}

void Stream::flush(bool marked) {
  if (!is_busy_) return;
  if (marked && !last_) mark();
  if (!std::exchange(is_flushed_, true) && !device().quirks().starts_unflushed) GOCL_CALL(clFlush, queue());
}

bool Stream::wait_for_commands(const Wait& wait) {
  if (!is_busy_) return true;
  if (!last_ && wait.deadline == 0) return false;  // a look is not worth a marker
  // clFinish is the quickest wait, but it may spin, and nothing ends it early.
  if (!last_ && !wait.may_end_early() && wait.expected + wait.other_work < 2 * kMillisecond) {
    GOCL_CALL(clFinish, queue());
  } else {
    flush(true);
    if (!wait_for_event(device().hardware(), last_.get(), wait, has_callback_)) return false;
  }
  is_busy_ = false;
  return true;
}

bool Stream::finish(const Wait& wait) {
  while (wait_for_commands(wait)) {
    if (downloads_.empty()) return true;
    for (const Download& download : std::exchange(downloads_, {})) deliver(download);
  }
  return false;
}

void Stream::abort() noexcept {
  if (std::exchange(is_busy_, false) && *queue_) drain(queue_->get());
  drop_downloads();
}

std::optional<std::pair<Nanos, Nanos>> Stream::profile() const {
  if (!first_timed_) return std::nullopt;
  auto time_of = [](const OwnedEvent& event, cl_profiling_info moment) {
    return static_cast<Nanos>(GOCL_INFO(cl_ulong, clGetEventProfilingInfo, event.get(), moment));
  };
  Nanos queued = time_of(first_timed_, CL_PROFILING_COMMAND_QUEUED);
  return std::pair(time_of(first_timed_, CL_PROFILING_COMMAND_START) - queued,
                   time_of(last_timed_, CL_PROFILING_COMMAND_END) - queued);
}

}  // namespace gocl
