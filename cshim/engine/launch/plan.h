// Turns a grid into NDRanges that run exactly its work-items, once it has been rounded up if it asks for
// that.
#pragma once

#include "base/error.h"

namespace gocl {

using Sizes = std::array<size_t, 3>;

struct NdRange {
  Sizes offset, size, group;
};

struct Plan {
  std::span<const NdRange> parts() const { return {ranges.data(), count}; }

  uint32_t dims = 1;
  NdRange whole{{0, 0, 0}, {1, 1, 1}, {0, 0, 0}};  // its group is the one asked for, or zeros
  uint64_t items = 0, groups = 0;
  size_t count = 0;
  std::array<NdRange, 3> ranges;
};

struct PlanLimits {
  const gocl_device_info& device;
  const gocl_kernel_info& kernel;
  bool may_split = false;  // the kernel cannot tell
  // A chosen group has no more work-items than this, as the kernel's local memory may hold one each, or a
  // thread's stack their private memory.
  uint64_t largest_choice = UINT64_MAX;
  unsigned address_bits = 64;
  bool has_loops = true;
  bool may_compile = false;         // a group that suits only this grid is worth a CPU's compilation
  bool has_partial_groups = false;  // the program lets a group not divide the grid
};

inline bool is_spmd(const gocl_grid& grid) {
  return grid.spmd != GOCL_GRID_EXACT && grid.spmd != GOCL_GRID_ROUND_UP;
}

// Refuses a grid that the device cannot run, naming the limit.
void plan_launch(const gocl_grid& grid, const PlanLimits& limits, Plan& plan);

}  // namespace gocl
