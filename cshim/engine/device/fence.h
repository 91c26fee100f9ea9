// Lets brief commands on a shared in-order queue go without events of their own.
#pragma once

#include "device/loader.h"

namespace gocl {

// The point in the queue after some commands. Its marker is enqueued only if someone needs it.
struct Fence {
  OwnedEvent marker;
  size_t joined = 0;
  std::atomic<bool> passed{false};
};

class Fences {
 public:
  explicit Fences(cl_command_queue queue) : queue_(queue) {}

  // The fence after the commands that the caller has just enqueued.
  std::shared_ptr<Fence> join();
  // Must precede any command that may be long, so that no fence comes to lie behind it.
  void close();
  // The event to wait for, or null once the fence is passed. With `may_block` it may wait itself.
  OwnedEvent marker_of(Fence& fence, bool may_block);

 private:
  void mark_open_fence();

  cl_command_queue queue_;
  std::mutex mutex_;
  std::shared_ptr<Fence> open_;
};

}  // namespace gocl
