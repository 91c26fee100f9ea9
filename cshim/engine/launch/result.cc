#include "launch/launch.h"

namespace gocl {
namespace {

gocl_grid grid_of_slices(const Launch& launch) {
  const std::vector<Param>& params = launch.kernel().signature().params;
  const Binding* first = nullptr;
  for (size_t i = 0; i + 1 < params.size(); ++i) {
    const Binding& binding = launch.bindings[i];
    if (binding.kind != GOCL_ARG_SLICE) continue;
    if (first == nullptr) first = &binding;
    if (binding.count() == first->count()) continue;
    refuse_argument(
        launch.kernel(), i, cat({binding.count(), " elements"}),
        {"it has ", binding.count(), " elements but ", params[first - launch.bindings.data()].name, " has ",
         first->count(), "; pass slices of one length, or set the work-items with gocl_over"});
  }
  if (first == nullptr) refuse({"no slice tells how many work-items to run; set them with gocl_over"});
  return {1, 0, {static_cast<int64_t>(first->count())}, {}, {}};
}

gocl_grid grid_of_pictures(const Launch& launch, int32_t& model) {
  for (model = static_cast<int32_t>(launch.bindings.size()) - 2; model >= 0; --model) {
    const Binding& binding = launch.bindings[model];
    if (binding.kind == GOCL_ARG_PICTURE)
      return {2, 0, {binding.picture.width, binding.picture.height}, {}, {}};
  }
  refuse({"no image tells how large the result is; set that with gocl_over"});
}

void check_result_param(const Kernel& kernel, const gocl_result& result) {
  size_t index = kernel.signature().params.size() - 1;
  const Param& param = kernel.signature().params[index];
  bool fits = result.type != nullptr ? param.kind == GOCL_PARAM_GLOBAL
                                     : param.kind == GOCL_PARAM_IMAGE && param.image_shape == GOCL_IMAGE_2D;
  if (fits && param.writable) return;
  refuse_argument(kernel, index, "the result",
                  {"the last parameter is the result, so it must be ",
                   result.type != nullptr ? "a writable global pointer" : "a write_only image2d_t"});
}

}  // namespace

std::unique_ptr<Task> make_execution(const gocl_command& command, gocl_result& result, int32_t& model) try {
  Runtime& runtime = *command.kernel->runtime;
  Kernel& kernel = *command.kernel->kernel;
  if (!kernel.signature().params.empty()) check_result_param(kernel, result);
  auto launch = std::make_unique<Launch>(runtime, command, Launch::kExecute);
  size_t index = launch->bindings.size() - 1;
  gocl_grid grid = command.grid;
  model = -1;
  if (grid.dims == 0 && grid.spmd == 0)
    grid = result.type != nullptr ? grid_of_slices(*launch) : grid_of_pictures(*launch, model);
  launch->plan(grid);
  // The result reaches as far as the global ids do, less those that rounding up has added.
  const Plan& plan = launch->planned();
  Sizes reach{};
  for (size_t d = 0; d < 3; ++d) {
    reach[d] = grid.spmd == GOCL_GRID_ROUND_UP && d < plan.dims ? grid.size[d] : plan.whole.size[d];
    if (plan.items > 0) reach[d] += plan.whole.offset[d];
  }
  uint64_t count = checked_product(checked_product(reach[0], reach[1]), reach[2]);
  // The result's memory may not be there yet, and binding does not touch it.
  gocl_picture picture{};
  gocl_arg arg{GOCL_ARG_SLICE, GOCL_OUT, result.type, &picture, 0, {}};
  if (result.type != nullptr) {
    const gocl_type& element = *kernel.signature().params[index].type;
    size_t given = size_of_elements(result.type, 1, "the result");
    std::string fault = match_elements(element, *result.type, 0, kernel.accepted_layouts);
    if (!fault.empty())
      refuse_argument(kernel, index, describe_argument(arg),
                      {"the result's ", fault, "; ask for its own type with gocl_execute"});
    uint64_t size = checked_product(count, is_void(element) ? given : element.size);
    if (size % given != 0)
      refuse_argument(kernel, index, describe_argument(arg),
                      {"the result's ", count, " of ", name_of(element), " are not a whole number of ",
                       name_of(*result.type)});
    arg.count = static_cast<int64_t>(size / given);
  } else {
    if (reach[2] != 1 || std::max(reach[0], reach[1]) > INT32_MAX)
      refuse({"the grid of an image has two dimensions, each below 2^31"});
    picture.width = reach[0];
    picture.height = reach[1];
    picture.stride = reach[0] * pixel_size(kRgba8);
    picture.pixels = &picture;
    arg.kind = GOCL_ARG_PICTURE;
  }
  Binding& binding = launch->bindings[index];
  bind_argument(runtime, kernel, index, arg, binding);
  result.size = binding.size;
  result.width = reach[0];
  result.height = reach[1];
  if (result.size > result.capacity) return nullptr;
  binding.picture.pixels = binding.host = static_cast<std::byte*>(result.data);
  binding.is_result = true;
  launch->declare_needs();
  os::prefer_huge_pages(result.data, result.size);
  return launch;
} catch (const Error&) {
  rethrow_for(command.kernel->kernel->info().name);
}

}  // namespace gocl
