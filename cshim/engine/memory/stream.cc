#include "memory/stream.h"

namespace gocl {

bool Stream::settle() noexcept {
  try {
    return wait(kNever);
  } catch (...) {
    abort();
    return false;
  }
}

cl_command_queue Stream::queue() {
  if (options_.queue == nullptr) {
    queue_lease_ = device().lease_queue(options_.profiled);
    options_.queue = queue_lease_->get();
  }
  return options_.queue;
}

size_t Stream::queue_index() {
  queue();
  return queue_lease_.index();
}

Block& Stream::lease(const BlockSpec& spec) {
  leases_.reserve(4);
  return *leases_.emplace_back(pool_.lease(spec, queue_index()));
}

cl_mem Stream::hold(OwnedMem mem) { return held_.emplace_back(std::move(mem)).get(); }

std::byte* Stream::scratch(size_t size) { return scratch_.emplace_back(new std::byte[size]).get(); }

void Stream::note_event(cl_event event, bool timed) {
  last_ = OwnedEvent(event);
  submitted_ = false;
  if (!timed) return;
  if (!first_timed_) first_timed_ = retain_event(event);
  last_timed_ = retain_event(event);
}

void Stream::mark() {
  cl_event event = nullptr;
  busy_ = true;
  GOCL_CALL(clEnqueueMarkerWithWaitList, queue(), 0, nullptr, &event);
  note_event(event, false);
}

void Stream::submit() {
  if (!busy_ || submitted_) return;
  if (!last_ && fence_) last_ = options_.fences->marker_of(*fence_, false);
  if (!last_) mark();
  flush();
  waiter_ = Waiter(device().hardware(), last_.get(), spins_, device().has_one_job());
  submitted_ = true;
}

void Stream::submit_brief() {
  if (!busy_ || last_ || options_.is_exposed) return submit();
  if (options_.fences != nullptr) fence_ = options_.fences->join();
  flush();
}

void Stream::flush() {
  if (!device().quirks().starts_unflushed) GOCL_CALL(clFlush, queue());
}

bool Stream::wait(Nanos deadline, bool brief) {
  if (!busy_) return true;
  if (!last_ && fence_) last_ = options_.fences->marker_of(*fence_, brief);
  if (last_ || (!fence_ && (!brief || options_.is_exposed))) {
    submit();
    if (!waiter_.wait(deadline)) return false;
  } else if (!fence_) {
    GOCL_CALL(clFinish, queue());
  }
  if (fence_) std::exchange(fence_, nullptr)->passed = true;
  busy_ = false;
  return true;
}

void Stream::release() {
  held_.clear();
  leases_.clear();
  scratch_.clear();
}

void Stream::abort() noexcept {
  if (busy_ && options_.queue != nullptr) drain(options_.queue);
  busy_ = false;
  fence_.reset();
  deliveries_.clear();
  release();
}

bool Stream::profile(Nanos& start, Nanos& end) const {
  if (!first_timed_) return false;
  auto queued = GOCL_INFO(cl_ulong, clGetEventProfilingInfo, first_timed_.get(), CL_PROFILING_COMMAND_QUEUED);
  start = static_cast<Nanos>(
      GOCL_INFO(cl_ulong, clGetEventProfilingInfo, first_timed_.get(), CL_PROFILING_COMMAND_START) - queued);
  end = static_cast<Nanos>(
      GOCL_INFO(cl_ulong, clGetEventProfilingInfo, last_timed_.get(), CL_PROFILING_COMMAND_END) - queued);
  return true;
}

}  // namespace gocl
