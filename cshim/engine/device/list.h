// The machine's devices, listed once.
#pragma once

#include "base/cached_result.h"
#include "device/loader.h"
#include "device/quirks.h"

namespace gocl {

// What is known of a device before it is opened. `info` points into the strings, so it never moves.
struct Hardware {
  Hardware(cl_platform_id platform, cl_device_id id, int platform_index, int index);
  Hardware(const Hardware&) = delete;
  Hardware& operator=(const Hardware&) = delete;

  bool has(uint32_t feature) const { return (info.features & feature) != 0; }
  bool is_cpu() const { return (info.type & GOCL_CPU) != 0; }
  // Throws GOCL_ERROR_UNSUPPORTED, naming the feature, unless the device has it.
  void require(uint32_t feature, std::string_view feature_name) const;

  cl_platform_id platform;
  cl_device_id id;
  std::string name, vendor, version, c_version, driver_version, platform_name, extensions, builtin_kernels;
  gocl_device_info info{};
  size_t base_alignment = 0;  // of a buffer's first byte
  size_t max_image_layers = 0;
  unsigned address_bits = 0;
  bool unified_memory = false;
  Quirks quirks;
  CachedResult wraps_images, inline_accessors_match;

  // For a sub-device: its handle, and what that was cut from.
  std::shared_ptr<const Hardware> parent;
  OwnedDevice owned_id;
};

using HardwareList = std::vector<std::shared_ptr<const Hardware>>;

// Never empty: with no device it throws, naming the remedy, and the next call looks again.
const HardwareList& list_hardware();

HardwareList partition_hardware(const std::shared_ptr<const Hardware>& whole, int64_t compute_units);

}  // namespace gocl
