//go:build ignore

#include "program_variables.h"

#include "program_compile.h"
#include "source_outline.h"

namespace gocl {
namespace {

// OpenCL C 1.x has no such variables.
bool asks_for_newer_language(const Recipe& recipe) {
  return recipe.from == GOCL_FROM_SPIRV ||
         std::ranges::any_of(split(recipe.flags, ' '), [](std::string_view flag) {
           return flag.starts_with("-cl-std=") && !contains(flag, "L1.") && !contains(flag, "l1.");
         });
}

bool is_proved_to_have_none(const Recipe& recipe) {
  return recipe.from == GOCL_FROM_SOURCE && recipe.plain && declares_no_variables(Outline(recipe.input));
}

bool builds_as_version_1(Device& device, Recipe recipe) {
  if (contains(recipe.input, "__OPENCL_C_VERSION__") || contains(recipe.input, "__opencl_c_")) return false;
  recipe.flags += " -cl-std=CL1.2";
  try {
    compile(device, recipe);
    return true;
  } catch (const Error& error) {
    if (error.code != GOCL_ERROR_BUILD) throw;
    return false;
  }
}

}  // namespace

bool may_have_variables(Device& device, cl_program program, const Recipe& recipe) {
  const Quirks& quirks = device.quirks();
  bool asked = asks_for_newer_language(recipe);
  if (recipe.from == GOCL_FROM_BUILTIN || (!asked && !quirks.prefers_newest_language)) return false;
  size_t size = 0;
  cl_int status = api.clGetProgramBuildInfo(program, device.id(), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                                            sizeof size, &size, nullptr);
  bool is_reported =
      status == CL_SUCCESS && (quirks.reports_variables || (!asked && !quirks.compiles_remotely));
  // Some drivers count constants too.
  if ((is_reported && size == 0) || is_proved_to_have_none(recipe)) return false;
  return asked || is_reported || !builds_as_version_1(device, recipe);
}

void separate_variables(const Device& device, Recipe& recipe) {
  if (!device.quirks().shares_variables || !asks_for_newer_language(recipe) || is_proved_to_have_none(recipe))
    return;
  static std::atomic<uint64_t> builds{0};
  append(recipe.flags, {" -DGOCL_BUILD=", ++builds});
}

}  // namespace gocl
