#pragma once

#include "device/device.h"

namespace gocl {

// A device's samplers, made on first use.
class Samplers {
 public:
  // Why the GOCL_SAMPLE_* mask is no sampler; null if it is one.
  static const char* fault_of(uint64_t mask) {
    uint64_t address = mask & kAddressBits;
    if (mask >= 48 || address > GOCL_SAMPLE_MIRRORED_REPEAT) return "the sampler has an unknown mode";
    // Intel's runtime takes such a sampler, and then aborts in read_imagef.
    if (address >= GOCL_SAMPLE_REPEAT && (mask & GOCL_SAMPLE_NORMALIZED) == 0)
      return "a repeating sampler needs normalised coordinates";
    return nullptr;
  }

  cl_sampler get(Device& device, uint64_t mask) {
    std::lock_guard lock(mutex_);
    if (!by_mask_[mask]) {
      cl_filter_mode filter = (mask & GOCL_SAMPLE_LINEAR) != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
      by_mask_[mask].reset(GOCL_CREATE(clCreateSampler, device.context(),
                                       (mask & GOCL_SAMPLE_NORMALIZED) != 0,
                                       CL_ADDRESS_NONE + (mask & kAddressBits) / 2, filter));
    }
    return by_mask_[mask].get();
  }

 private:
  static constexpr uint64_t kAddressBits = 14;

  std::mutex mutex_;
  std::array<OwnedSampler, 64> by_mask_;
};

}  // namespace gocl
