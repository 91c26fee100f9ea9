#include "device/fence.h"

namespace gocl {

std::shared_ptr<Fence> Fences::join() {
  std::lock_guard lock(mutex_);
  if (!open_) open_ = std::make_shared<Fence>();
  std::shared_ptr<Fence> fence = open_;
  // In a long run of commands the submitter places the markers, so that no other thread need enqueue.
  if (constexpr size_t kMostJoined = 64; ++fence->joined == kMostJoined) mark_open_fence();
  return fence;
}

void Fences::close() {
  std::lock_guard lock(mutex_);
  if (open_) mark_open_fence();
}

OwnedEvent Fences::marker_of(Fence& fence, bool may_block) {
  // clFinish holds up whoever submits next, so it is not for a backlog.
  constexpr size_t kMostFinished = 4;
  if (fence.passed) return {};
  std::lock_guard lock(mutex_);
  if (open_.get() == &fence && may_block && fence.joined <= kMostFinished) {
    GOCL_CALL(clFinish, queue_);
    fence.passed = true;
    open_.reset();
  } else if (open_.get() == &fence) {
    mark_open_fence();
  }
  return fence.passed ? OwnedEvent() : retain_event(fence.marker.get());
}

void Fences::mark_open_fence() {
  cl_event marker = nullptr;
  GOCL_CALL(clEnqueueMarkerWithWaitList, queue_, 0, nullptr, &marker);
  std::exchange(open_, nullptr)->marker = OwnedEvent(marker);
}

}  // namespace gocl
