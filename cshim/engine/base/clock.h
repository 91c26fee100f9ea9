#pragma once

#include "base/os.h"

namespace gocl {

// Times and durations are nanoseconds on a monotonic clock.
using Nanos = int64_t;
inline constexpr Nanos kMicrosecond = 1000;
inline constexpr Nanos kMillisecond = 1000 * kMicrosecond;
inline constexpr Nanos kSecond = 1000 * kMillisecond;
inline constexpr Nanos kNever = INT64_MAX;

inline Nanos now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// A negative timeout is none.
inline Nanos deadline_after(Nanos timeout, Nanos from = now()) {
  return timeout < 0 || timeout > kNever / 2 ? kNever : from + timeout;
}

// May return early, as any wait on a condition may.
inline void wait_until(std::condition_variable& condition, std::unique_lock<std::mutex>& lock,
                       Nanos deadline) {
  if (deadline == kNever) return condition.wait(lock);
  os::wait_for(condition, lock, std::chrono::nanoseconds(deadline - now()));
}

// The body of a spin loop.
inline void relax_cpu() {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace gocl
