#include "program/variables.h"

#include "program/compile.h"
#include "program/source/outline.h"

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

// The formats of printf are the only other globals there.
bool declares_variable(std::string_view ptx) {
  return std::ranges::any_of(split(ptx, '\n'), [](std::string_view line) {
    return contains(line, ".global .align") && !contains(line, ".param") && !contains(line, "$_str");
  });
}

}  // namespace

bool may_have_variables(Device& device, cl_program program, const Recipe& recipe) {
  const Quirks& quirks = device.quirks();
  if (quirks.binaries_are_ptx) return !recipe.compile_only && declares_variable(binary_of(program));
  bool asked = asks_for_newer_language(recipe);
  if (recipe.from == GOCL_FROM_BUILTIN || (!asked && !quirks.prefers_newest_language)) return false;
  size_t size = 0;
  cl_int status = api.clGetProgramBuildInfo(program, device.id(), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                                            sizeof size, &size, nullptr);
  bool is_unsure = quirks.reports_variables ? status != CL_SUCCESS : asked;
  // Some drivers count constants too.
  return (size > 0 || is_unsure) && !is_proved_to_have_none(recipe);
}

void separate_variables(const Device& device, Recipe& recipe) {
  if (!device.quirks().shares_variables || !asks_for_newer_language(recipe) || is_proved_to_have_none(recipe))
    return;
  static std::atomic<uint64_t> builds{0};
  append(recipe.flags, {" -DGOCL_BUILD=", ++builds});
}

}  // namespace gocl
