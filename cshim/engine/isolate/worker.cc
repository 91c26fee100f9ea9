#include "isolate/worker.h"

namespace gocl {

void Worker::release_later(uint64_t event) {
  std::lock_guard lock(mutex_);
  if (!has_ended_) unreleased_.push_back(event);
}

uint64_t Worker::call(Request& request) {
  constexpr int kMostReleases = 16;
  std::unique_lock lock(mutex_);
  for (int i = 0; i < kMostReleases && !unreleased_.empty(); ++i, unreleased_.pop_back())
    request.release_first(unreleased_.back());
  lock.unlock();
  std::string reply;
  reply.reserve(request.reply_size());  // nothing may throw halfway through a message
  if (has_ended_) fail_as_ended();
  free_channels_.acquire();
  auto channel = channels_.borrow();
  while (channel.is_spare()) channel = channels_.borrow();  // the free one was behind the search
  if (!channel->is_open()) *channel = Channel(&(*boxes_)[channel.index()]);
  bool is_answered =
      !has_ended_ && channel->send(request.bytes()) && channel->receive(reply, request.reply_size());
  if (!is_answered) stop();
  channel = {};
  free_channels_.release();
  if (!is_answered) fail_as_ended();
  return request.deliver(reply);
}

uint64_t Worker::address_of(const void* byte) const {
  const auto* at = static_cast<const std::byte*>(byte);
  std::lock_guard lock(mutex_);
  auto after = shared_.upper_bound(at);
  if (after == shared_.begin()) return 0;
  const auto& [start, range] = *std::prev(after);
  return at < start + range.size ? range.address + (at - start) : 0;
}

}  // namespace gocl
