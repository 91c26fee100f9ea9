#include "launch/launch.h"

namespace gocl {
namespace {

constexpr size_t kMostCandidates = 24;

struct Candidate {
  gocl_grid grid;
  Nanos best = kNever;
};

// A kernel with local memory sized it for some group, so none larger is tried.
uint64_t largest_group(const Launch& launch) {
  const gocl_kernel_info& kernel = launch.kernel().info();
  const Sizes& given = launch.planned().ranges[0].group;
  auto is_local = [](const Binding& binding) { return binding.kind == GOCL_ARG_LOCAL; };
  if (kernel.local_memory > 1 || std::ranges::any_of(launch.bindings, is_local))
    return given[0] * given[1] * given[2];
  return std::min(kernel.max_group_size, launch.largest_safe_group());
}

std::vector<Candidate> list_candidates(const Launch& launch, const gocl_device_info& device,
                                       const gocl_grid& grid) {
  std::vector<Candidate> candidates{{grid}};
  if (is_spmd(grid) || launch.planned().items == 0 || launch.kernel().info().required_group[0] != 0)
    return candidates;
  const Sizes& size = launch.planned().whole.size;
  uint64_t most = largest_group(launch);
  std::vector<std::pair<int, Sizes>> legal;
  auto fits = [&](size_t d, size_t group, size_t others) {
    return group <= std::min<uint64_t>({size[d], device.max_group_dims[d], most / others});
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
  std::ranges::sort(legal);
  for (const auto& [oddness, group] : std::span(legal).first(std::min(legal.size(), kMostCandidates)))
    std::ranges::copy(group, candidates.emplace_back(Candidate{grid}).grid.group);
  return candidates;
}

// Each round halves the field. A candidate's first run may include a compilation, so it runs twice in a row.
struct Tournament {
  // Takes the time of the current run, and says whether there is another.
  bool advance(Nanos took) {
    current().best = std::min(current().best, took);
    bool is_late = now() > deadline;
    ++run;
    if (run % 2 == 1 || (run / 2 < candidates.size() && (!is_late || run / 2 < 2))) return true;
    std::ranges::stable_sort(candidates, {}, &Candidate::best);
    candidates.resize(is_late ? 1 : (candidates.size() + 1) / 2);
    run = 0;
    *winner = candidates[0].grid;
    return candidates.size() > 1;
  }
  Candidate& current() { return candidates[run / 2]; }

  gocl_command command;
  std::vector<Candidate> candidates;
  Nanos deadline;
  gocl_grid* winner;
  size_t run = 0;
};

class Trial : public Launch {
 public:
  explicit Trial(Tournament tournament)
      : Launch(*tournament.command.kernel->runtime, tournament.command, kTrial),
        tournament_(std::move(tournament)) {
    plan(tournament_.current().grid);
    declare_needs();
  }

  void finish(Stream& stream, bool delivered) override {
    Launch::finish(stream, delivered);
    auto [start, end] = stream.profile().value_or(std::pair(0, 0));
    if (delivered && tournament_.advance(end - start))
      sequel = std::make_unique<Trial>(std::move(tournament_));
  }

 private:
  Tournament tournament_;
};

}  // namespace

std::unique_ptr<Task> make_tuning(const gocl_command& command, Nanos budget, gocl_grid& best) try {
  Runtime& runtime = *command.kernel->runtime;
  Launch launch(runtime, command, Launch::kTrial);
  launch.plan(best = command.grid);
  Tournament tournament{command, list_candidates(launch, runtime.device->info(), best),
                        deadline_after(budget), &best};
  return tournament.candidates.size() > 1 ? std::make_unique<Trial>(std::move(tournament)) : nullptr;
} catch (const Error&) {
  rethrow_for(command.kernel->kernel->info().name);
}

}  // namespace gocl
