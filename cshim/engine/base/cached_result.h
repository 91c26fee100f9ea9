#pragma once

#include "base/standard.h"

namespace gocl {

// The outcome of a trial that needs to run only once. One that throws runs again for the next caller.
class CachedResult {
 public:
  template <class Trial>
  bool get(Trial trial) const {
    if (state_ == kUnknown) {
      std::lock_guard lock(mutex_);
      if (state_ == kUnknown) state_ = trial() ? kYes : kNo;
    }
    return state_ == kYes;
  }

 private:
  enum State { kUnknown, kNo, kYes };

  mutable std::mutex mutex_;
  mutable std::atomic<State> state_{kUnknown};
};

}  // namespace gocl
