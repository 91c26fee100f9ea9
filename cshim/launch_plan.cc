//go:build ignore

#include "launch_plan.h"

#include <algorithm>

#include "error.h"

namespace gocl {
namespace {

constexpr uint64_t kMostGroups = UINT32_MAX;  // PoCL counts them in 32 bits

std::string describe(const Sizes& sizes, uint32_t dims) {
  std::string text;
  for (uint32_t d = 0; d < dims; ++d) append(text, {d > 0 ? "x" : "", sizes[d]});
  return text;
}

uint64_t volume(const Sizes& sizes) { return checked_product(checked_product(sizes[0], sizes[1]), sizes[2]); }

void read_grid(const gocl_grid& grid, const PlanLimits& limits, Plan& plan) {
  const gocl_kernel_info& kernel = limits.kernel;
  NdRange& whole = plan.whole;
  if (grid.spmd != 0) {
    whole.group = {kernel.required_group[0] != 0 ? kernel.required_group[0] : kernel.group_multiple, 1, 1};
    whole.size[0] = whole.group[0] * limits.device.compute_units;
    return;
  }
  if (grid.dims < 1 || grid.dims > 3) refuse({"a grid has 1 to 3 dimensions, not ", grid.dims});
  plan.dims = grid.dims;
  bool grouped = std::any_of(grid.group, grid.group + grid.dims, [](int64_t size) { return size != 0; });
  if (grouped) whole.group = {1, 1, 1};
  uint64_t reach = limits.address_bits == 32 ? UINT32_MAX : INT64_MAX / 2;
  for (uint32_t d = 0; d < grid.dims; ++d) {
    if (grid.size[d] < 0 || grid.offset[d] < 0 || (grouped && grid.group[d] < 1)) {
      refuse({"dimension ", d, " of the grid has size ", grid.size[d], ", offset ", grid.offset[d],
              " and group ", grid.group[d], "; none may be negative, and a group holds at least 1"});
    }
    whole.size[d] = grid.size[d];
    whole.offset[d] = grid.offset[d];
    if (grouped) whole.group[d] = grid.group[d];
    if (whole.size[d] + whole.offset[d] > reach)
      refuse({"dimension ", d, " of the grid reaches past the device's limit of ", reach});
  }
}

void check_group(const PlanLimits& limits, Plan& plan) {
  const gocl_kernel_info& kernel = limits.kernel;
  NdRange& whole = plan.whole;
  Sizes required{kernel.required_group[0], kernel.required_group[1], kernel.required_group[2]};
  if (required[0] != 0 && whole.group[0] != 0 && whole.group != required) {
    refuse({"the kernel requires groups of ", describe(required, 3), ", not ",
            describe(whole.group, plan.dims)});
  }
  if (required[0] != 0) whole.group = required;
  if (whole.group[0] == 0) return;
  for (uint32_t d = 0; d < 3; ++d) {
    if (whole.group[d] > limits.device.max_group_dims[d]) {
      refuse({"a group of ", whole.group[d], " in dimension ", d, " exceeds the device's limit of ",
              limits.device.max_group_dims[d]});
    }
  }
  if (volume(whole.group) > kernel.max_group_size) {
    refuse({"a group of ", describe(whole.group, plan.dims), " exceeds the kernel's limit of ",
            kernel.max_group_size, " work-items"});
  }
  for (uint32_t d = 0; d < 3; ++d) {
    if (whole.size[d] % whole.group[d] == 0) continue;
    uint32_t dims = std::max(plan.dims, d + 1);
    refuse({"the grid ", describe(whole.size, dims), " is not a multiple of the ",
            required[0] != 0 ? "required " : "", "group ", describe(whole.group, dims)});
  }
}

class Planner {
 public:
  Planner(const PlanLimits& limits, Plan& plan)
      : limits_(limits),
        plan_(plan),
        size_(plan.whole.size),
        most_(std::max<uint64_t>(1, std::min(limits.kernel.max_group_size, limits.largest_choice))) {}

  // A CPU driver may compile the kernel again for each group size, so only a few are ever used.
  void plan_for_cpu() {
    uint64_t cores = limits_.device.compute_units;
    auto fits = [&](size_t group) {
      return group <= limit(0, 1) && group <= size_[0] && plan_.items / group >= 2 * cores;
    };
    if (!limits_.may_split || size_[0] < 16) return add(plan_.whole.offset, size_, cpu_divisors());
    std::array<size_t, 3> ladder{256, 16, 1};
    if (plan_.items == size_[0]) ladder = {size_[0] > 65535 && fits(1024) ? size_t{1024} : 64, 1, 1};
    // Groups of 1 are left to tails, since a driver may not run two variants of one group size together.
    if (ladder[1] == 1 && !fits(ladder[0])) ladder[0] = 4;
    Sizes offset = plan_.whole.offset;
    Sizes rest = size_;
    for (size_t group : ladder) {
      if (rest[0] < group || (group > 1 && !fits(group))) continue;
      size_t part = rest[0] / group * group;
      add(offset, {part, rest[1], rest[2]}, {group, 1, 1});
      offset[0] += part;
      rest[0] -= part;
    }
  }

  void plan_for_gpu() {
    Sizes ideal{1, 1, 1};
    size_t widest = size_[1] * size_[2] > 1 ? 32 : 256;
    for (size_t d = 0, used = 1; d < 3; used *= ideal[d++])
      ideal[d] = std::min({size_[d], limit(d, used), d == 0 ? widest : 256 / used});
    if (size_[0] % ideal[0] == 0 && size_[1] % ideal[1] == 0 && size_[2] % ideal[2] == 0)
      return add(plan_.whole.offset, size_, ideal);
    Sizes exact = divisors(512, ideal[0] < 256 ? 64 : 512);
    // A second launch costs microseconds, which a poor group loses only on a large grid.
    bool good = volume(exact) >= (plan_.items < (1 << 16) ? 32 : 128) &&
                (exact[0] % 32 == 0 || plan_.items < (1 << 20));
    if (good || !limits_.may_split) return add(plan_.whole.offset, size_, exact);
    for (unsigned corner = 0; corner < 8; ++corner) {
      NdRange range{plan_.whole.offset, {}, ideal};
      for (size_t d = 0; d < 3; ++d) {
        range.size[d] = size_[d] / ideal[d] * ideal[d];
        if ((corner >> d & 1) == 0) continue;
        range.offset[d] += range.size[d];
        range.group[d] = range.size[d] = size_[d] % ideal[d];
      }
      add(range.offset, range.size, range.group);
    }
  }

  void add(const Sizes& offset, const Sizes& size, const Sizes& group) {
    if (size[0] * size[1] * size[2] == 0) return;
    plan_.ranges[plan_.count++] = {offset, size, group};
    plan_.groups += size[0] / group[0] * (size[1] / group[1]) * (size[2] / group[2]);
  }

 private:
  // The most that dimension d may take, beside `used` work-items in the others.
  size_t limit(size_t d, size_t used) const {
    return std::max<size_t>(1, std::min(most_ / used, limits_.device.max_group_dims[d]));
  }

  // The largest divisors within the limits, preferring a multiple of the SIMD width in the first.
  Sizes divisors(size_t most_items, size_t widest) const {
    Sizes group{1, 1, 1};
    for (size_t d = 0, used = 1; d < 3; used *= group[d++]) {
      size_t top = std::min({size_[d], limit(d, used), d == 0 ? widest : most_items / used});
      for (size_t step : {d == 0 ? size_t{32} : 1, size_t{1}}) {
        for (size_t size = top / step * step; size > 0 && group[d] == 1; size -= step) {
          if (size_[d] % size == 0 && (step == 1 || size >= 64 || top <= 64)) group[d] = size;
        }
      }
    }
    return group;
  }

  Sizes cpu_divisors() const {
    size_t most_items = std::clamp<size_t>(plan_.items / limits_.device.compute_units, 1, 256);
    Sizes group{1, 1, 1};
    for (size_t d = 0, used = 1; d < 3; used *= group[d++]) {
      for (size_t size = 4; size <= std::min(limit(d, used), most_items / used) && size_[d] % size == 0;
           size *= 4)
        group[d] = size;
    }
    // On a large grid, a good group is worth its compilation.
    return volume(group) < 64 && plan_.items >= (1 << 18) ? divisors(1024, 1024) : group;
  }

  const PlanLimits& limits_;
  Plan& plan_;
  const Sizes& size_;
  uint64_t most_;
};

}  // namespace

void plan_launch(const gocl_grid& grid, const PlanLimits& limits, Plan& plan) {
  read_grid(grid, limits, plan);
  plan.items = volume(plan.whole.size);
  if (plan.items == 0) return;
  check_group(limits, plan);
  Planner planner(limits, plan);
  if (plan.whole.group[0] != 0) {
    planner.add(plan.whole.offset, plan.whole.size, plan.whole.group);
  } else if ((limits.device.type & GOCL_CPU) != 0) {
    planner.plan_for_cpu();
  } else {
    planner.plan_for_gpu();
  }
  if (plan.groups > kMostGroups)
    refuse({"the grid has ", plan.groups, " work-groups; the limit is ", kMostGroups});
}

}  // namespace gocl
