#include "schedule/tune.h"

#include "launch/launch.h"
#include "schedule/job.h"

namespace gocl {
namespace {

constexpr size_t kMostCandidates = 24;
constexpr int kMostRounds = 7;

struct Candidate {
  gocl_grid grid;
  Nanos best = kNever;
};

// A kernel with local memory sized it for some group, so none larger is tried.
uint64_t largest_group(const Launch& launch) {
  const gocl_kernel_info& kernel = launch.kernel().info();
  const Sizes& given = launch.planned().ranges[0].group;
  bool has_local = kernel.local_memory > 1 ||
                   std::any_of(launch.bindings.begin(), launch.bindings.end(),
                               [](const Binding& binding) { return binding.kind == GOCL_ARG_LOCAL; });
  return has_local ? given[0] * given[1] * given[2]
                   : std::min(kernel.max_group_size, launch.largest_safe_group());
}

std::vector<Candidate> list_candidates(const Launch& launch, const gocl_device_info& device,
                                       const gocl_grid& grid) {
  std::vector<Candidate> candidates{{grid}};
  if (grid.spmd != 0 || launch.planned().items == 0 || launch.kernel().info().required_group[0] != 0)
    return candidates;
  const Sizes& size = launch.planned().whole.size;
  uint64_t most = largest_group(launch);
  std::vector<std::pair<int, Sizes>> legal;
  auto fits = [&](size_t d, size_t group, size_t others) {
    return group <= std::min({size[d], device.max_group_dims[d], most / others});
  };
  for (size_t x = 1; fits(0, x, 1); ++x) {
    for (size_t y = 1; size[0] % x == 0 && fits(1, y, x); ++y) {
      for (size_t z = 1; size[1] % y == 0 && fits(2, z, x * y); ++z) {
        // Groups of about 128 to 256, in powers of two and wide rather than deep, are tried first.
        int oddness = std::abs(2 * static_cast<int>(std::bit_width(x * y * z)) - 17) +
                      (std::has_single_bit(x * y * z) ? 0 : 4) + (x < 8 ? 4 : 0) + (z > 1 ? 2 : 0);
        if (size[2] % z == 0) legal.emplace_back(oddness, Sizes{x, y, z});
      }
    }
  }
  std::sort(legal.begin(), legal.end());
  for (const auto& [oddness, group] : std::span(legal).first(std::min(legal.size(), kMostCandidates))) {
    std::copy(group.begin(), group.end(), candidates.emplace_back(Candidate{grid}).grid.group);
  }
  return candidates;
}

std::unique_ptr<Launch> rehearsal_of(const gocl_command& command, const gocl_grid& grid) {
  try {
    auto launch = std::make_unique<Launch>(*command.kernel->runtime, command, Launch::kRehearse);
    launch->plan(grid);
    return launch;
  } catch (const Error&) {
    rethrow_for(command.kernel->kernel->info().name);
  }
}

}  // namespace

gocl_grid tune_launch(const gocl_command& command, Nanos budget, const uint32_t* stop) {
  const std::shared_ptr<Runtime>& runtime = command.kernel->runtime;
  std::vector<Candidate> candidates =
      list_candidates(*rehearsal_of(command, command.grid), runtime->device->info(), command.grid);
  Nanos deadline = deadline_after(budget);
  auto time = [&](Candidate& candidate) {
    if (stop != nullptr && __atomic_load_n(stop, __ATOMIC_RELAXED) != 0)
      fail(GOCL_ERROR_CANCELED, {"tuning was stopped"});
    Job job(runtime, {.profiled = true, .times_copies = false});
    job.add(rehearsal_of(command, candidate.grid));
    job.advance(kNever);
    candidate.best = std::min(candidate.best, job.end_time() - job.start_time());
  };
  auto faster = [](const Candidate& a, const Candidate& b) { return a.best < b.best; };
  // Each round halves the field. The first run of each may include a compilation, so it is run twice.
  for (int round = 0; round < kMostRounds && candidates.size() > 1; ++round) {
    for (Candidate& candidate : candidates) {
      if (now() > deadline && &candidate > &candidates[1]) break;
      time(candidate);
      time(candidate);
    }
    std::stable_sort(candidates.begin(), candidates.end(), faster);
    candidates.resize(now() > deadline ? 1 : (candidates.size() + 1) / 2);
  }
  return candidates[0].grid;
}

}  // namespace gocl
