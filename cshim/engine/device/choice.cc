#include "device/choice.h"

#include <tuple>

namespace gocl {
namespace {

struct Wish {
  uint32_t types = 0;
  std::string_view name;
  bool by_index = false;
  int64_t platform = 0, index = 0;
};

constexpr std::pair<std::string_view, uint32_t> kDeviceTypes[] = {
    {"gpu", GOCL_GPU}, {"cpu", GOCL_CPU}, {"accelerator", GOCL_ACCELERATOR}, {"custom", GOCL_CUSTOM}};

Wish parse_wish(std::string_view text) {
  Wish wish;
  for (auto [name, type] : kDeviceTypes) {
    if (text.size() == name.size() && contains_in_any_case(text, name)) wish.types = type;
  }
  size_t colon = text.find(':');
  uint64_t platform = 0;
  uint64_t index = 0;
  wish.by_index = colon != text.npos && parse_number(text.substr(0, colon), platform) &&
                  parse_number(text.substr(colon + 1), index);
  wish.platform = static_cast<int64_t>(platform);
  wish.index = static_cast<int64_t>(index);
  if (wish.types == 0 && !wish.by_index) wish.name = text;
  return wish;
}

bool meets(const Hardware& device, const Wish& wish) {
  if (wish.types != 0 && (device.info.type & wish.types) == 0) return false;
  if (wish.by_index && (device.info.platform != wish.platform || device.info.index != wish.index))
    return false;
  return wish.name.empty() || contains_in_any_case(device.name, wish.name) ||
         contains_in_any_case(device.vendor, wish.name) ||
         contains_in_any_case(device.platform_name, wish.name);
}

std::string describe(const Wish& wish) {
  std::string text;
  if (wish.by_index) append(text, {" at platform ", wish.platform, ", device ", wish.index});
  const char* lead = " of type ";
  for (auto [name, type] : kDeviceTypes) {
    if ((wish.types & type) != 0) append(text, {std::exchange(lead, " or "), name});
  }
  if (!wish.name.empty()) append(text, {" named \"", wish.name, "\""});
  return text;
}

// Real before simulated; a discrete GPU, any GPU, an accelerator, a CPU; then raw throughput.
auto rank(const Hardware& device) {
  const gocl_device_info& info = device.info;
  bool gpu = (info.type & GOCL_GPU) != 0;
  return std::tuple(!device.quirks.simulated, gpu && !device.unified_memory, gpu,
                    (info.type & GOCL_ACCELERATOR) != 0, device.is_cpu(), device.has(GOCL_HAS_DOUBLE),
                    uint64_t{info.compute_units} * (gpu ? std::max(1U, info.clock_mhz) : 1));
}

}  // namespace

std::shared_ptr<const Hardware> choose_hardware(const gocl_open_options& options) {
  const HardwareList& all = list_hardware();
  Wish wish{options.types, options.name != nullptr ? options.name : "", options.by_index != 0,
            options.platform, options.index};
  std::string_view variable;
  if (wish.types == 0 && wish.name.empty() && !wish.by_index) {
    variable = trim(environment("GOCL_DEVICE"));
    wish = parse_wish(variable);
  }
  std::shared_ptr<const Hardware> best;
  for (const auto& device : all) {
    if (meets(*device, wish) && (!best || rank(*device) > rank(*best))) best = device;
  }
  if (best) return best;
  std::string message = cat({"no device", describe(wish)});
  if (!variable.empty()) append(message, {" (GOCL_DEVICE=", variable, ")"});
  for (const char* lead = "; there is "; const auto& device : all) {
    append(message,
           {std::exchange(lead, ", "), device->info.platform, ":", device->info.index, " ", device->name});
  }
  fail(GOCL_ERROR_NO_DEVICE, {message});
}

}  // namespace gocl
