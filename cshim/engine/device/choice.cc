#include "device/list.h"

namespace gocl {
namespace {

constexpr std::pair<std::string_view, uint32_t> kDeviceTypes[] = {
    {"gpu", GOCL_GPU}, {"cpu", GOCL_CPU}, {"accelerator", GOCL_ACCELERATOR}, {"custom", GOCL_CUSTOM}};

// GOCL_DEVICE is a type, "platform:index", or part of a name. The criteria point into `text`.
void parse_criteria(const std::string& text, gocl_open_options& criteria) {
  for (auto [name, type] : kDeviceTypes) {
    if (text.size() == name.size() && contains_in_any_case(text, name)) criteria.types = type;
  }
  size_t colon = text.find(':');
  uint64_t platform = 0, index = 0;
  criteria.by_index = colon != text.npos && parse_number(text.substr(0, colon), platform) &&
                      parse_number(text.substr(colon + 1), index);
  criteria.platform = static_cast<int64_t>(platform);
  criteria.index = static_cast<int64_t>(index);
  if (criteria.types == 0 && !criteria.by_index) criteria.name = text.c_str();
}

bool meets(const Hardware& device, const gocl_open_options& criteria) {
  if (criteria.types != 0 && (device.info.type & criteria.types) == 0) return false;
  if (criteria.by_index && (device.info.platform != criteria.platform || device.info.index != criteria.index))
    return false;
  auto is_named = [&](const std::string& name) { return contains_in_any_case(name, criteria.name); };
  return *criteria.name == '\0' || is_named(device.name) || is_named(device.vendor) ||
         is_named(device.platform_name);
}

// One that builds source; real before simulated; a discrete GPU, any GPU, an accelerator, a CPU; then raw
// throughput.
auto rank(const Hardware& device) {
  const gocl_device_info& info = device.info;
  bool gpu = (info.type & GOCL_GPU) != 0;
  return std::tuple(device.has(GOCL_HAS_COMPILER), !device.quirks.simulated, gpu && !device.unified_memory,
                    gpu, (info.type & GOCL_ACCELERATOR) != 0, device.is_cpu(), device.has(GOCL_HAS_DOUBLE),
                    uint64_t{info.compute_units} * (gpu ? std::max(1U, info.clock_mhz) : 1));
}

}  // namespace

std::shared_ptr<const Hardware> choose_hardware(const HardwareList& all, const gocl_open_options& options) {
  gocl_open_options criteria = options;
  if (criteria.name == nullptr) criteria.name = "";
  bool chooses = criteria.types != 0 || *criteria.name != '\0' || criteria.by_index;
  std::string variable(chooses ? "" : trim(environment("GOCL_DEVICE")));
  if (!chooses) parse_criteria(variable, criteria);
  std::shared_ptr<const Hardware> best;
  for (const auto& device : all) {
    if (meets(*device, criteria) && (!best || rank(*device) > rank(*best))) best = device;
  }
  if (best) return best;
  std::string message = "no device";
  if (criteria.by_index) append(message, {" at platform ", criteria.platform, ", device ", criteria.index});
  for (const char* lead = " of type "; auto [name, type] : kDeviceTypes) {
    if ((criteria.types & type) != 0) append(message, {std::exchange(lead, " or "), name});
  }
  if (*criteria.name != '\0') append(message, {" named \"", criteria.name, "\""});
  if (!variable.empty()) append(message, {" (GOCL_DEVICE=", variable, ")"});
  for (const char* lead = "; there is "; const auto& device : all) {
    append(message,
           {std::exchange(lead, ", "), device->info.platform, ":", device->info.index, " ", device->name});
  }
  fail(GOCL_ERROR_NO_DEVICE, {message});
}

}  // namespace gocl
