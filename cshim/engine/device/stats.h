#pragma once

#include "device/list.h"

namespace gocl {

// gocl_stats cannot grow, as callers allocate it.
struct Counters : gocl_stats {
  int64_t bytes_realigned;
};

// The counters of one device. Each change also reaches those of the process.
class Stats {
 public:
  using Counter = int64_t Counters::*;

  static Stats& of_process() {
    static Stats stats;
    return stats;
  }

  void add(Counter counter, int64_t amount = 1) {
    __atomic_fetch_add(&(values_.*counter), amount, __ATOMIC_RELAXED);
    if (this != &of_process()) of_process().add(counter, amount);
  }

  Counters read() const {
    std::array<int64_t, sizeof values_ / sizeof(int64_t)> copy;
    const auto* from = reinterpret_cast<const int64_t*>(&values_);
    for (int64_t& value : copy) value = __atomic_load_n(from++, __ATOMIC_RELAXED);
    return std::bit_cast<Counters>(copy);
  }

 private:
  Counters values_{};
};

// A member that counts its owner as alive.
class Alive : NonCopyable {
 public:
  Alive(Stats& stats, Stats::Counter counter) : stats_(stats), counter_(counter) { stats_.add(counter_); }
  ~Alive() { stats_.add(counter_, -1); }

 private:
  Stats& stats_;
  Stats::Counter counter_;
};

}  // namespace gocl
