// Keeps apart launches that a driver cannot run together.
//
// For each kernel and group size (a subject), PoCL before 7 keeps a list of loaded variants: with offsets
// or without, each good up to the width of the grid that first needed it. A launch counts itself into the
// first variant that fits, moving it to the front, and out of whichever is in front when it ends. So the
// process aborts if the front changes under a running launch, and launches hold a subject's lock together
// only if they are sure to use the same variant.
#pragma once

#include "launch/task.h"

namespace gocl {

class VariantLocks {
 public:
  bool is_free(const Variant& variant) const {
    auto found = subjects_.find(variant.subject);
    if (found == subjects_.end() || found->second.holders == 0) return true;
    const Subject& subject = found->second;
    return variant.kind == subject.kind &&
           (subject.loading != 0 ? variant.width == subject.loading : variant.width <= subject.width);
  }

  void lock(const Variant& variant) {
    if (moves_ >= next_sweep_) {
      std::erase_if(subjects_, [&](const auto& entry) { return may_be_unloaded(entry.second); });
      next_sweep_ = moves_ + kForgottenAfter + subjects_.size();
    }
    Subject& subject = subjects_[variant.subject];
    if (may_be_unloaded(subject) || subject.kind != variant.kind) subject.width = 0;
    if (subject.holders++ == 0) subject.loading = variant.width > subject.width ? variant.width : 0;
    if (std::exchange(last_subject_, variant.subject) != variant.subject || subject.loading != 0) ++moves_;
    subject.kind = variant.kind;
    subject.used_at = moves_;
  }

  // `ran` says that the driver has loaded the variant.
  void unlock(const Variant& variant, bool ran) {
    Subject& subject = subjects_[variant.subject];
    --subject.holders;
    if (ran && subject.loading != 0) subject.width = std::exchange(subject.loading, 0);
  }

 private:
  // The driver keeps 128 variants, so one that this many others have passed may be gone.
  static constexpr uint64_t kForgottenAfter = 96;

  struct Subject {
    uint64_t kind = 0, width = 0;  // of what is known to be first in the driver's list
    uint64_t loading = 0;          // the holders' one width, if that is more
    uint64_t holders = 0, used_at = 0;
  };

  bool may_be_unloaded(const Subject& subject) const {
    return subject.holders == 0 && moves_ - subject.used_at > kForgottenAfter;
  }

  std::unordered_map<uint64_t, Subject> subjects_;
  uint64_t moves_ = 0;  // the times that a variant may have moved to the front of the driver's whole cache
  uint64_t last_subject_ = 0, next_sweep_ = 0;
};

}  // namespace gocl
