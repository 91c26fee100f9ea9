#include "launch/plan.h"

#include <random>
#include <set>

#include "test/support.h"

namespace gocl {
namespace {

struct Machine {
  explicit Machine(uint32_t type) {
    device.type = type;
    device.compute_units = 4;
    device.max_group_dims[0] = device.max_group_dims[1] = 1024;
    device.max_group_dims[2] = 64;
    kernel.max_group_size = 1024;
    kernel.group_multiple = 32;
  }

  Plan plan(const gocl_grid& grid, bool may_split = true) const {
    Plan plan;
    plan_launch(grid, {device, kernel, may_split}, plan);
    return plan;
  }

  gocl_device_info device{};
  gocl_kernel_info kernel{};
};

bool overlap(const NdRange& a, const NdRange& b) {
  for (int d = 0; d < 3; ++d) {
    if (a.offset[d] >= b.offset[d] + b.size[d] || b.offset[d] >= a.offset[d] + a.size[d]) return false;
  }
  return true;
}

// Legal ranges that lie inside the grid, apart, and add up to it: each work-item runs once.
void expect_exact(const Machine& machine, const gocl_grid& grid, const Plan& plan) {
  uint64_t items = 0;
  for (size_t i = 0; i < plan.count; ++i) {
    auto [offset, size, group] = plan.ranges[i];
    for (int d = 0; d < 3; ++d) {
      EXPECT_TRUE(size[d] > 0 && size[d] % group[d] == 0 && group[d] <= machine.device.max_group_dims[d]);
      EXPECT_TRUE(int64_t(offset[d]) >= grid.offset[d] &&
                  int64_t(offset[d] + size[d]) <= grid.offset[d] + grid.size[d]);
    }
    EXPECT_LE(group[0] * group[1] * group[2], machine.kernel.max_group_size);
    for (size_t j = 0; j < i; ++j) EXPECT_FALSE(overlap(plan.ranges[i], plan.ranges[j]));
    items += size[0] * size[1] * size[2];
  }
  EXPECT_EQ(int64_t(items), grid.size[0] * grid.size[1] * grid.size[2]);
}

TEST(Planner, RunsExactlyTheGrid) {
  std::mt19937 random(1);
  for (int round = 0; round < 20000 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    Machine machine(round % 2 == 0 ? GOCL_CPU : GOCL_GPU);
    machine.kernel.max_group_size = std::array{1, 7, 64, 192, 1024}[random() % 5];
    gocl_grid grid{uint32_t(1 + random() % 3), 0, {1, 1, 1}, {}, {}};
    for (uint32_t d = 0; d < grid.dims; ++d) {
      grid.size[d] = random() % (2 << random() % (27 / grid.dims));
      grid.offset[d] = random() % 2 * (random() % 1000);
    }
    bool may_split = random() % 2 == 0;
    Plan plan = machine.plan(grid, may_split);
    expect_exact(machine, grid, plan);
    EXPECT_TRUE(may_split || plan.count <= 1);
  }
}

TEST(Planner, SplitsAPrimeLengthIntoABulkAndATail) {
  for (uint32_t type : {GOCL_CPU, GOCL_GPU}) {
    Plan plan = Machine(type).plan(gocl_over(16777213, 0));
    EXPECT_GE(plan.ranges[0].group[0], 256U);
    EXPECT_GT(plan.ranges[0].size[0], 16777213U - 1024);
  }
}

// PoCL compiles a kernel again for each group size.
TEST(Planner, UsesFewGroupSizesOnACpu) {
  for (bool may_split : {false, true}) {
    std::set<Sizes> groups;
    for (int64_t size = 1; size < 200000; size += 7) {
      Plan plan = Machine(GOCL_CPU).plan(gocl_over(size, 0), may_split);
      for (size_t i = 0; i < plan.count; ++i) groups.insert(plan.ranges[i].group);
    }
    EXPECT_LE(groups.size(), 5U);
  }
}

TEST(Planner, KeepsAGivenOrRequiredGroup) {
  Machine machine(GOCL_GPU);
  EXPECT_EQ(machine.plan(gocl_over(12, 3)).ranges[0].group, (Sizes{3, 1, 1}));
  EXPECT_EQ(machine.plan({1, 1, {}, {}, {}}).ranges[0].size, (Sizes{4 * 32, 1, 1}));
  std::ranges::copy(Sizes{6, 1, 1}, machine.kernel.required_group);
  EXPECT_EQ(machine.plan(gocl_over(12, 0)).ranges[0].group, (Sizes{6, 1, 1}));
  EXPECT_REFUSED("requires groups of 6x1x1", machine.plan(gocl_over(12, 3)));
  EXPECT_REFUSED("multiple of the required group 6", machine.plan(gocl_over(13, 0)));
}

TEST(Planner, NamesTheLimitThatAGridBreaks) {
  Machine machine(GOCL_CPU);
  constexpr int64_t kHuge = int64_t{1} << 40;
  EXPECT_REFUSED("1 to 3 dimensions", machine.plan({4, 0, {}, {}, {}}));
  EXPECT_REFUSED("negative", machine.plan(gocl_over(-1, 0)));
  EXPECT_REFUSED("not a multiple", machine.plan(gocl_over(10, 3)));
  EXPECT_REFUSED("device's limit of 64", machine.plan({3, 0, {1, 1, 128}, {1, 1, 128}, {}}));
  EXPECT_REFUSED("kernel's limit of 1024", machine.plan({2, 0, {64, 64}, {64, 64}, {}}));
  EXPECT_REFUSED("work-groups", machine.plan(gocl_over(kHuge, 1)));
  EXPECT_REFUSED("too large", machine.plan({2, 0, {kHuge, kHuge}, {}, {}}));
  EXPECT_REFUSED("reaches past", machine.plan({1, 0, {INT64_MAX}, {}, {INT64_MAX}}));
}

TEST(Plan, SpmdTakesARequiredGroupWhole) {
  Machine machine(GOCL_GPU);
  std::ranges::copy(Sizes{4, 2, 3}, machine.kernel.required_group);
  Plan plan = machine.plan({0, 1, {}, {}, {}});
  EXPECT_EQ(plan.dims, 3U);
  EXPECT_EQ(plan.ranges[0].group, (Sizes{4, 2, 3}));
  EXPECT_EQ(plan.ranges[0].size, (Sizes{16, 2, 3}));
}

}  // namespace
}  // namespace gocl
