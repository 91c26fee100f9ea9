// How a binding learns of finished events with one blocked thread and no callbacks.
#pragma once

#include <deque>

#include "base/clock.h"

namespace gocl {

class TokenBox {
 public:
  static TokenBox& get() {
    static auto* box = new TokenBox;
    return *box;
  }

  // A token that is not eager waits for the reader's next look, which spares a wake-up for each.
  void post(uint64_t token, bool eager) {
    std::unique_lock lock(mutex_);
    tokens_.push_back(token);
    bool wake = eager || asleep_;
    asleep_ = false;
    lock.unlock();
    if (wake) posted_.notify_one();
  }

  uint64_t take() {
    std::unique_lock lock(mutex_);
    if (tokens_.empty()) wait_until(posted_, lock, now() + 5 * kMillisecond);
    while (tokens_.empty()) {
      asleep_ = true;
      posted_.wait(lock);
    }
    uint64_t token = tokens_.front();
    tokens_.pop_front();
    return token;
  }

 private:
  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<uint64_t> tokens_;
  bool asleep_ = false;
};

}  // namespace gocl
