// How a binding learns of finished events with one blocked thread and no callbacks.
#pragma once

#include "base/standard.h"

namespace gocl {

class TokenChannel {
 public:
  static TokenChannel& get() {
    static auto* channel = new TokenChannel;
    return *channel;
  }

  // 0 is no token.
  void post(uint64_t token) {
    if (token == 0) return;
    std::lock_guard lock(mutex_);
    tokens_.push_back(token);
    posted_.notify_one();
  }

  uint64_t take() {
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [this] { return !tokens_.empty(); });
    uint64_t token = tokens_.front();
    tokens_.pop_front();
    return token;
  }

 private:
  std::mutex mutex_;
  std::condition_variable posted_;
  std::list<uint64_t> tokens_;
};

}  // namespace gocl
