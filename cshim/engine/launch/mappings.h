#pragma once

#include "device/device.h"

namespace gocl {

// To be called before a variant is loaded by a driver that never unloads one. Throws GOCL_ERROR_OUT_OF_MEMORY
// if the process has few memory mappings left. PoCL 3.1 counts each launch into its variant twice and out
// once, so none is ever unloaded. Each takes four mappings, and when Linux refuses one, PoCL aborts.
inline void reserve_mappings_for_variant() {
  constexpr uint64_t kLeftToTheHost = 2048;
  static std::mutex mutex;
  static uint64_t claims_left = 0;
  std::lock_guard lock(mutex);
  // Counting is slow, so one count serves for variants that would fill a sixteenth of the room.
  if (claims_left == 0) claims_left = (std::max(os::spare_mappings(), kLeftToTheHost) - kLeftToTheHost) / 64;
  if (claims_left == 0) {
    fail(GOCL_ERROR_OUT_OF_MEMORY,
         {"the process is nearly out of memory mappings, and this driver never unloads a kernel; use PoCL 7, "
          "raise vm.max_map_count, or pass what varies as arguments instead of in the source"});
  }
  --claims_left;
}

}  // namespace gocl
