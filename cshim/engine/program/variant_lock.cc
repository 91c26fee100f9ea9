#include "program/variant_lock.h"

#include <thread>

#include "base/clock.h"

namespace gocl {
namespace {

constexpr Nanos kPlaceKept = 3 * kMillisecond;
// The driver keeps 128 variants, so one that this many others have passed may be gone.
constexpr uint64_t kForgottenAfter = 96;

struct Subject {
  bool admits(const Variant& variant) const {
    if (holders == 0) return true;
    return variant.kind == front.kind &&
           (loading != 0 ? variant.width == loading : variant.width <= front.width);
  }

  Variant front;         // what is known to be first in the driver's list
  uint64_t loading = 0;  // the holders' one width, if that is more than the front's
  uint64_t holders = 0, used_at = 0;
  Variant next;
  Nanos next_lapses = 0;
};

struct alignas(64) LockBucket {
  std::mutex mutex;
  std::vector<Subject> subjects;
};

// Counts the times that a variant may have moved to the front of the driver's whole cache.
std::atomic<uint64_t> variant_moves{0}, last_subject{0};

LockBucket& bucket_of(uint64_t subject) {
  static auto* buckets = new std::array<LockBucket, 61>;
  return (*buckets)[subject % buckets->size()];
}

Subject& find_subject(LockBucket& bucket, uint64_t id) {
  std::erase_if(bucket.subjects, [](const Subject& its) {
    return its.holders == 0 && variant_moves - its.used_at > kForgottenAfter;
  });
  for (Subject& subject : bucket.subjects) {
    if (subject.front.subject == id) return subject;
  }
  Subject& subject = bucket.subjects.emplace_back();
  subject.front.subject = id;
  return subject;
}

}  // namespace

bool VariantLock::try_take(const Variant& variant) {
  if (held_) return true;
  LockBucket& bucket = bucket_of(variant.subject);
  std::lock_guard lock(bucket.mutex);
  Subject& subject = find_subject(bucket, variant.subject);
  if (subject.next_lapses != 0 && subject.next != variant && now() < subject.next_lapses) return false;
  subject.next = variant;
  subject.next_lapses = subject.admits(variant) ? 0 : now() + kPlaceKept;
  if (subject.next_lapses != 0) return false;
  if (subject.holders++ == 0) {
    if (std::exchange(subject.front.kind, variant.kind) != variant.kind) subject.front.width = 0;
    subject.loading = variant.width > subject.front.width ? variant.width : 0;
  }
  if (last_subject.exchange(variant.subject) != variant.subject || subject.loading != 0) ++variant_moves;
  subject.used_at = variant_moves;
  subject_ = variant.subject;
  return held_ = true;
}

void VariantLock::take(const Variant& variant) {
  while (!try_take(variant)) std::this_thread::sleep_for(std::chrono::microseconds(200));
}

void VariantLock::give_up(bool ran) const {
  LockBucket& bucket = bucket_of(subject_);
  std::lock_guard lock(bucket.mutex);
  Subject& subject = find_subject(bucket, subject_);
  --subject.holders;
  if (ran && subject.loading != 0) subject.front.width = std::exchange(subject.loading, 0);
}

}  // namespace gocl
