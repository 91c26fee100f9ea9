//go:build ignore

#include "program_turn.h"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>
#include <vector>

#include "clock.h"

namespace gocl {

// The subjects that hash alike.
struct alignas(64) Turn::Bucket {
  struct Use {
    uint64_t subject, variant, holders;
  };

  auto find(uint64_t subject) {
    return std::find_if(uses.begin(), uses.end(), [&](const Use& use) { return use.subject == subject; });
  }

  std::mutex mutex;
  std::vector<Use> uses;
  Use next{};  // whose turn comes next, until `next_lapses`
  Nanos next_lapses = 0;
};

bool Turn::try_take(uint64_t subject, uint64_t variant) {
  constexpr Nanos kPlaceKept = 3 * kMillisecond;
  static auto* table = new std::array<Bucket, 61>;
  if (held_ != nullptr) return true;
  Bucket& entry = (*table)[subject % table->size()];
  std::lock_guard lock(entry.mutex);
  if (entry.next_lapses != 0 && now() > entry.next_lapses) entry.next_lapses = 0;
  bool queued = entry.next_lapses != 0 && entry.next.subject == subject;
  if (queued && entry.next.variant != variant) return false;
  auto use = entry.find(subject);
  if (use != entry.uses.end() && use->variant != variant) {
    entry.next = {subject, variant, 0};
    entry.next_lapses = now() + kPlaceKept;
    return false;
  }
  if (queued) entry.next_lapses = 0;
  ++(use != entry.uses.end() ? *use : entry.uses.emplace_back(Bucket::Use{subject, variant, 0})).holders;
  held_ = &entry;
  subject_ = subject;
  return true;
}

void Turn::take(uint64_t subject, uint64_t variant) {
  while (!try_take(subject, variant)) std::this_thread::sleep_for(std::chrono::microseconds(200));
}

void Turn::leave() {
  if (held_ == nullptr) return;
  Bucket& entry = *std::exchange(held_, nullptr);
  std::lock_guard lock(entry.mutex);
  auto use = entry.find(subject_);
  if (--use->holders == 0) entry.uses.erase(use);
}

}  // namespace gocl
