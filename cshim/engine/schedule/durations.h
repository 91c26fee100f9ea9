// The one record of how long commands take. It decides how far ahead the driver is fed and whether a wait
// spins, and never what a call writes or when a cancelled one returns.
#pragma once

#include "schedule/event.h"

namespace gocl {

// Work that takes this long is never put on the device behind or ahead of other work of its job.
inline constexpr Nanos kLong = 10 * kMillisecond;
inline constexpr Nanos kUnknown = 1000 * kSecond;

class Durations {
 public:
  Nanos expected(const Event& event) const {
    if (!event.task) return 0;
    auto found = known_.find(event.needs.fingerprint);
    return found != known_.end() ? found->second : kUnknown;
  }

  // Shares a batch's time among its commands as they were expected to. A time that is not `exact` includes
  // some waiting, for other work or to be looked at, so unless it is long it only lowers the record.
  void record(const Batch& batch, Nanos took, bool exact) {
    constexpr size_t kMostKnown = 1 << 14;
    if (!exact && took >= batch.expected && took < kLong) return;
    if (known_.size() >= kMostKnown) known_.clear();
    double scale = static_cast<double>(took) / static_cast<double>(std::max<Nanos>(batch.expected, 1));
    for (const Event::Ptr& event : batch.events) {
      if (event->needs.fingerprint == 0 || event->failure) continue;
      known_[event->needs.fingerprint] = 1 + static_cast<Nanos>(static_cast<double>(event->expected) * scale);
    }
  }

 private:
  std::unordered_map<uint64_t, Nanos> known_;
};

}  // namespace gocl
