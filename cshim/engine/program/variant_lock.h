// Keeps apart launches that a driver cannot run together.
//
// For each kernel and group size (a subject), PoCL before 7 keeps a list of loaded variants: with offsets
// or without, each good up to the width of the grid that first needed it. A launch counts itself into the
// first variant that fits, moving it to the front, and out of whichever is in front when it ends. So the
// process aborts if the front changes under a running launch.
#pragma once

#include "base/standard.h"

namespace gocl {

struct Variant {
  bool operator==(const Variant&) const = default;

  uint64_t subject = 0, kind = 0, width = 0;
};

// Launches hold turns together only if they are sure to use the same variant.
class VariantLock {
 public:
  VariantLock() = default;
  VariantLock(const VariantLock&) = delete;
  VariantLock& operator=(const VariantLock&) = delete;
  ~VariantLock() { leave(false); }

  // A caller who is refused is next, as long as it asks again every millisecond or so.
  bool try_take(const Variant& variant);
  void take(const Variant& variant);
  // `ran` says that the driver has loaded the variant.
  void leave(bool ran) {
    if (std::exchange(held_, false)) give_up(ran);
  }

 private:
  void give_up(bool ran) const;

  bool held_ = false;
  uint64_t subject_ = 0;
};

}  // namespace gocl
