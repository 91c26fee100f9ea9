#include "launch/plan.h"

namespace gocl {
namespace {

constexpr uint64_t kMostGroups = UINT32_MAX;  // PoCL counts them in 32 bits

std::string describe(const Sizes& sizes, uint32_t dims) {
  std::string text;
  for (uint32_t d = 0; d < dims; ++d) append(text, {d > 0 ? "x" : "", sizes[d]});
  return text;
}

uint64_t volume(const Sizes& sizes) { return checked_product(checked_product(sizes[0], sizes[1]), sizes[2]); }

void check_reach(const PlanLimits& limits, const Plan& plan) {
  uint64_t reach = limits.address_bits == 32 ? UINT32_MAX : INT64_MAX / 2;
  for (uint32_t d = 0; d < plan.dims; ++d) {
    if (plan.whole.size[d] + plan.whole.offset[d] > reach)
      refuse({"dimension ", d, " of the grid reaches past the device's limit of ", reach});
  }
}

void read_grid(const gocl_grid& grid, const PlanLimits& limits, Plan& plan) {
  const gocl_kernel_info& kernel = limits.kernel;
  NdRange& whole = plan.whole;
  if (is_spmd(grid)) {
    whole.group = {std::min(kernel.group_multiple, limits.largest_choice), 1, 1};
    if (kernel.required_group[0] != 0) std::copy_n(kernel.required_group, 3, whole.group.begin());
    plan.dims = whole.group[2] > 1 ? 3 : whole.group[1] > 1 ? 2 : 1;
    whole.size = {whole.group[0] * limits.device.compute_units, whole.group[1], whole.group[2]};
    return;
  }
  if (grid.dims < 1 || grid.dims > 3) refuse({"a grid has 1 to 3 dimensions, not ", grid.dims});
  plan.dims = grid.dims;
  bool grouped = std::any_of(grid.group, grid.group + grid.dims, [](int64_t size) { return size != 0; });
  if (grouped) whole.group = {1, 1, 1};
  for (uint32_t d = 0; d < grid.dims; ++d) {
    if (grid.size[d] < 0 || grid.offset[d] < 0 || (grouped && grid.group[d] < 1)) {
      refuse({"dimension ", d, " of the grid has size ", grid.size[d], ", offset ", grid.offset[d],
              " and group ", grid.group[d], "; none may be negative, and a group holds at least 1"});
    }
    whole.size[d] = grid.size[d];
    whole.offset[d] = grid.offset[d];
    if (grouped) whole.group[d] = grid.group[d];
  }
  check_reach(limits, plan);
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
}

// With no group given, the grid grows to multiples in which a good one can be found.
void round_up(const PlanLimits& limits, Plan& plan) {
  NdRange& whole = plan.whole;
  const Sizes good = plan.items == whole.size[0] ? Sizes{256, 1, 1} : Sizes{32, 8, 1};
  for (uint32_t d = 0; d < plan.dims; ++d) {
    size_t multiple = whole.group[0] != 0 ? whole.group[d] : std::min(good[d], whole.size[d]);
    whole.size[d] += (multiple - whole.size[d] % multiple) % multiple;
  }
  check_reach(limits, plan);
  plan.items = volume(whole.size);
}

void check_division(const PlanLimits& limits, const Plan& plan) {
  const NdRange& whole = plan.whole;
  for (uint32_t d = 0; d < 3 && whole.group[0] != 0; ++d) {
    if (whole.size[d] % whole.group[d] == 0 || (limits.has_partial_groups && d < plan.dims)) continue;
    uint32_t dims = std::max(plan.dims, d + 1);
    bool device_could = (limits.device.features & GOCL_HAS_PARTIAL_GROUPS) != 0;
    refuse({"the grid ", describe(whole.size, dims), " is not a multiple of the ",
            limits.kernel.required_group[0] != 0 ? "required " : "", "group ", describe(whole.group, dims),
            d < plan.dims ? "; round it up if the kernel checks its bounds" : "",
            d < plan.dims && device_could ? ", or build with -cl-std=CL3.0" : ""});
  }
}

class Planner {
 public:
  Planner(const PlanLimits& limits, Plan& plan) : limits_(limits), plan_(plan) {}

  void choose_ranges() {
    if (plan_.whole.group[0] != 0) return add_whole(plan_.whole.group);
    return (limits_.device.type & GOCL_CPU) != 0 ? plan_for_cpu() : plan_for_gpu();
  }

 private:
  // A CPU driver may compile the kernel again for each group size, so only a few are ever used.
  void plan_for_cpu() {
    uint64_t cores = limits_.device.compute_units;
    auto fits = [&](size_t group) {
      return group <= limit(0, 1) && group <= size_[0] && plan_.items / group >= 2 * cores;
    };
    // So little work is done before a second core could wake up.
    if (limits_.may_compile && !limits_.has_loops && plan_.items == size_[0] &&
        size_[0] <= std::min<size_t>(1024, limit(0, 1)))
      return add(plan_.whole.offset, size_, size_);
    if (limits_.may_compile && size_[0] % 256 != 0) {
      Sizes rows = whole_rows();
      if (rows[0] == size_[0] || rows[0] >= 64) return add_whole(rows);
    }
    if (!limits_.may_split || size_[0] < 16) return add_whole(cpu_divisors());
    std::array<size_t, 3> ladder{256, 16, 1};
    if (plan_.items == size_[0]) ladder = {size_[0] > 65535 && fits(1024) ? size_t{1024} : 64, 1, 1};
    // Groups of 1 are left to tails, since a driver may not run two variants of one group size together.
    if (ladder[1] == 1 && !fits(ladder[0])) ladder[0] = 4;
    NdRange rest = plan_.whole;
    for (size_t group : ladder) {
      if (rest.size[0] < group || (group > 1 && !fits(group))) continue;
      size_t part = rest.size[0] / group * group;
      add(rest.offset, {part, rest.size[1], rest.size[2]}, {group, 1, 1});
      rest.offset[0] += part;
      rest.size[0] -= part;
    }
  }

  void plan_for_gpu() {
    if (plan_.items == size_[0] && size_[0] <= std::min<size_t>(256, limit(0, 1))) return add_whole(size_);
    if (plan_.items == size_[0] && size_[0] % 256 == 0 && limit(0, 1) >= 256) return add_whole({256, 1, 1});
    Sizes exact = best_divisors(size_);
    size_t axis = std::ranges::find_if(size_, [](size_t size) { return size >= 256; }) - size_.begin();
    // A second launch takes as long as starting some 8,000 groups, or as a loop's poor use of its lanes.
    bool poor = merit(exact) < (limits_.has_loops ? 0.7 : 0.4) &&
                plan_.items / volume(exact) > (limits_.has_loops ? 1000 : 12000);
    if (!poor || !limits_.may_split || axis == 3) return add_whole(exact);
    NdRange bulk = plan_.whole, tail = plan_.whole;
    tail.size[axis] %= 256;
    bulk.size[axis] -= tail.size[axis];
    tail.offset[axis] += bulk.size[axis];
    add(bulk.offset, bulk.size, best_divisors(bulk.size));
    if (tail.size[axis] > 0) add(tail.offset, tail.size, best_divisors(tail.size));
  }

  void add_whole(const Sizes& group) { add(plan_.whole.offset, size_, group); }

  void add(const Sizes& offset, const Sizes& size, const Sizes& group) {
    plan_.ranges[plan_.count++] = {offset, size, group};
    auto along = [&](size_t d) { return (size[d] + group[d] - 1) / group[d]; };
    plan_.groups += along(0) * along(1) * along(2);
  }

  // The most that dimension d may take, beside `used` work-items in the others.
  size_t limit(size_t d, size_t used) const {
    return std::max<size_t>(1, std::min(most_ / used, limits_.device.max_group_dims[d]));
  }

  // How well a group fills SIMD lanes and reads memory in runs, up to 1. About 256 work-items are best.
  double merit(const Sizes& group) const {
    size_t count = group[0] * group[1] * group[2], in_whole_waves = (count + 31) / 32 * 32;
    auto items = static_cast<double>(count);
    double lanes = items / static_cast<double>(in_whole_waves);
    double runs = group[0] % 32 == 0     ? 1
                  : group[0] == size_[0] ? 0.98
                                         : 0.95 - 0.8 / static_cast<double>(group[0] + 1);
    double square = size_[1] > 1 && group[0] > 32 ? 0.995 : 1;
    return lanes * runs * square * (items <= 256 ? items / (items + 16) : 0.95 - items / 16384) * 17 / 16;
  }

  // The best group that divides `size`. The search takes microseconds, so the last answers are kept.
  Sizes best_divisors(const Sizes& size) const {
    struct Known {
      Sizes size, limits, group;
    };
    thread_local std::array<Known, 4> known{};
    Sizes limits{limit(0, 1), limit(1, 1), limit(2, 1)};
    Known& entry = known[hash_number(size[0] + 3 * size[1], kHashSeed) % known.size()];
    if (entry.size == size && entry.limits == limits && volume(entry.group) <= most_) return entry.group;
    std::array<std::vector<size_t>, 3> divisors;
    for (size_t d = 0; d < 3; ++d) {
      for (size_t i = 1; i <= std::min<size_t>({size[d], limits[d], 1024}); ++i) {
        if (size[d] % i == 0) divisors[d].push_back(i);
      }
    }
    Sizes best{1, 1, 1};
    for (size_t x : divisors[0]) {
      for (size_t y : divisors[1]) {
        for (size_t z : divisors[2]) {
          if (x * y * z > std::min<uint64_t>(most_, 1024)) break;
          if (merit({x, y, z}) > merit(best)) best = {x, y, z};
        }
      }
    }
    entry = {size, limits, best};
    return best;
  }

  // The longest runs along x that divide the grid, stacked until starting a group costs nothing beside it.
  Sizes whole_rows() const {
    size_t most_items = std::max<size_t>(1, plan_.items / (uint64_t{2} * limits_.device.compute_units));
    Sizes group{1, 1, 1};
    for (size_t d = 0, used = 1; d < 3 && used < 128; used *= group[d++]) {
      group[d] = std::min(
          {size_[d], limit(d, used), std::max<size_t>(1, std::min<size_t>(most_items, 1024) / used)});
      while (size_[d] % group[d] != 0) --group[d];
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
    return volume(group) < 64 && plan_.items >= (1 << 18) ? best_divisors(size_) : group;
  }

  const PlanLimits& limits_;
  Plan& plan_;
  const Sizes& size_ = plan_.whole.size;
  uint64_t most_ = std::max<uint64_t>(1, std::min(limits_.kernel.max_group_size, limits_.largest_choice));
};

}  // namespace

void plan_launch(const gocl_grid& grid, const PlanLimits& limits, Plan& plan) {
  read_grid(grid, limits, plan);
  plan.items = volume(plan.whole.size);
  if (plan.items == 0) return;
  check_group(limits, plan);
  if (grid.spmd == GOCL_GRID_ROUND_UP) round_up(limits, plan);
  check_division(limits, plan);
  Planner(limits, plan).choose_ranges();
  if (plan.groups > kMostGroups)
    refuse({"the grid has ", plan.groups, " work-groups; the limit is ", kMostGroups});
}

}  // namespace gocl
