// One thread of the host talks to one of the worker through shared memory, in turns. The other side may write
// anything there at any time, so each value is read once and checked.
#pragma once

#include "base/clock.h"
#include "base/os.h"

namespace gocl {

struct alignas(4096) Mailbox {
  // Twice the number of turns so far, plus 1 while the side that waits is asleep.
  std::atomic<uint32_t> turn;
  std::atomic<uint64_t> size;  // of the whole message, which may take many turns
  char bytes[(64 << 10) - 16];
};

// The start of the memory that the two share.
using Mailboxes = std::array<Mailbox, 64>;

// Gives up after `patience`. The other side and the driver may want this core, so it yields; but where the
// cores are busy that loses a whole time slice, and a thread that sleeps is served sooner.
void spin_until(auto is_done, Nanos patience) {
  static const Nanos keep_core = (os::core_count() > 4 ? 200 : 1) * kMicrosecond;
  static std::atomic<Nanos> crowded_until{0};
  for (Nanos start = now(), time = start; !is_done() && time - start < patience;) {
    bool yields = time - start >= keep_core;
    if (yields && time < crowded_until.load(std::memory_order_relaxed)) return;
    yields ? std::this_thread::yield() : relax_cpu();
    Nanos before = std::exchange(time, now()), lost = time - before;
    if (lost > kMillisecond / 2) crowded_until = time + std::min(20 * lost, kSecond / 10);
  }
}

// Its calls return false if the other side has broken the rules, or the channel was closed.
class Channel {
 public:
  explicit Channel(Mailbox* box = nullptr) : box_(box) {}
  bool is_open() const { return box_ != nullptr; }

  bool send(std::string_view message) {
    box_->size.store(message.size(), std::memory_order_relaxed);
    for (;;) {
      message.remove_prefix(message.copy(box_->bytes, sizeof box_->bytes));
      if (!hand_over()) return false;
      if (message.empty()) return true;
      if (!await()) return false;
    }
  }

  // With `expected`, the message must have that size.
  bool receive(std::string& message, std::optional<size_t> expected) {
    if (!await()) return false;
    uint64_t size = box_->size.load(std::memory_order_relaxed);
    if (size != expected.value_or(size)) return false;
    for (message.clear();;) {
      message.append(box_->bytes, std::min<uint64_t>(size - message.size(), sizeof box_->bytes));
      if (message.size() == size) return true;
      if (!hand_over() || !await()) return false;
    }
  }

  // Ends the host's wait on a mailbox whose worker is dead. A turn is never this far from the last.
  static void close(Mailbox& box) {
    box.turn += 1U << 30;
    os::wake_on(box.turn);
  }

 private:
  static constexpr uint32_t kAsleep = 1, kTurn = 2;

  bool hand_over() {
    uint32_t seen = turn_;
    if (!box_->turn.compare_exchange_strong(seen, turn_ + kTurn)) {
      if (seen != turn_ + kAsleep || !box_->turn.compare_exchange_strong(seen, turn_ + kTurn)) return false;
      os::wake_on(box_->turn);
    }
    turn_ += kTurn;
    return true;
  }

  // Most answers, and in a stream of calls most requests, come sooner than a thread wakes.
  bool await() {
    static const Nanos patience = os::core_count() > 4 ? 2 * kMillisecond : 100 * kMicrosecond;
    uint32_t seen = 0;
    auto has_changed = [&] { return ((seen = box_->turn) & ~kAsleep) != turn_; };
    for (spin_until(has_changed, patience); !has_changed();) {
      if (box_->turn.compare_exchange_strong(seen, turn_ + kAsleep))
        os::sleep_on(box_->turn, turn_ + kAsleep);
    }
    turn_ += kTurn;
    return (seen & ~kAsleep) == turn_;
  }

  Mailbox* box_;
  uint32_t turn_ = 0;
};

}  // namespace gocl
