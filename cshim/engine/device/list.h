// The machine's devices: listing them, choosing one, and asking about it.
#pragma once

#include "device/quirks.h"
#include "isolate/proxy.h"

namespace gocl {

// The outcome of a trial that needs to run only once. One that throws runs again for the next caller.
template <class T>
class CachedResult {
 public:
  T get(const auto& trial) const {
    std::lock_guard lock(mutex_);
    if (!outcome_) outcome_ = trial();
    return *outcome_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<T> outcome_;
};

// What is known of a device before it is opened. `info` points into the strings, so it never moves.
struct Hardware : NonCopyable {
  Hardware(std::shared_ptr<Supervisor> supervisor, cl_platform_id platform, cl_device_id id,
           int platform_index, int index);

  bool has(uint32_t feature) const { return (info.features & feature) != 0; }
  bool is_cpu() const { return (info.type & GOCL_CPU) != 0; }
  // These throw GOCL_ERROR_UNSUPPORTED, naming what the device lacks.
  [[noreturn]] void lacks(Pieces what) const {
    fail(GOCL_ERROR_UNSUPPORTED, {name, " does not support ", cat(what)});
  }
  void require(uint32_t feature, std::string_view feature_name) const {
    if (!has(feature)) lacks({feature_name});
  }

  std::shared_ptr<Supervisor> supervisor;  // null unless the driver is in a worker process
  cl_platform_id platform;
  cl_device_id id;
  std::string name, vendor, version, c_version, driver_version, platform_name, extensions, builtin_kernels;
  gocl_device_info info{};
  size_t base_alignment = 0;  // of a buffer's first byte
  size_t max_image_layers = 0;
  unsigned address_bits = 0;
  bool unified_memory = false;
  Quirks quirks;
  CachedResult<size_t> wrap_alignment;
  CachedResult<bool> wraps_images, inline_accessors_match;

  std::shared_ptr<const Hardware> parent;                      // of a sub-device
  mutable std::map<int64_t, std::vector<cl_device_id>> parts;  // by their compute units
};

using HardwareList = std::vector<std::shared_ptr<const Hardware>>;

// Never empty: with no device it throws, naming the remedy, and the next call looks again. A platform or a
// device whose queries fail is left out, and the others keep their indexes.
HardwareList find_hardware(const std::shared_ptr<Supervisor>& supervisor);
// The same, found once and kept for good. With GOCL_ISOLATE it is found in a worker, and only to be read.
const HardwareList& list_hardware();
inline bool isolates_all() { return is_switched_on("GOCL_ISOLATE"); }
// The best device that meets the options, or GOCL_DEVICE where they choose nothing. Throws, listing what
// there is, when none does.
std::shared_ptr<const Hardware> choose_hardware(const HardwareList& all, const gocl_open_options& options);
// For a device or a sub-device that another library has found or made.
std::shared_ptr<const Hardware> hardware_of(cl_device_id id);
HardwareList partition_hardware(const std::shared_ptr<const Hardware>& whole, int64_t compute_units);

struct Answer {
  enum Form { kText, kNumber, kList, kBool } form = kText;
  std::string text;
  std::vector<uint64_t> numbers;
};

// Answers a query given by its OpenCL name, such as CL_DEVICE_MAX_SAMPLERS.
Answer query_hardware(const Hardware& hardware, std::string_view name);

}  // namespace gocl
