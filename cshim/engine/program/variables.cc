// Program-scope variables belong to one build, so a program that might have any is never shared.
#include "program/program.h"

namespace gocl {
namespace {

bool is_proved_to_have_none(const BuildSpec& spec) {
  return spec.from == GOCL_FROM_SOURCE && spec.plain && !Outline(spec.input).may_have_variables;
}

// The formats of printf are the only other globals there.
bool declares_variable(std::string_view ptx) {
  return std::ranges::any_of(split(ptx, '\n'), [](std::string_view line) {
    return line.contains(".global .align") && !line.contains(".param") && !line.contains("$_str");
  });
}

}  // namespace

void separate_variables(const Device& device, BuildSpec& spec) {
  if (!device.quirks().shares_variables || !spec.asks_for_newer_language() || is_proved_to_have_none(spec))
    return;
  static std::atomic<uint64_t> builds{0};
  append(spec.flags, {" -DGOCL_BUILD=", ++builds});
}

bool may_have_variables(Device& device, cl_program program, const BuildSpec& spec) {
  const Quirks& quirks = device.quirks();
  if (quirks.binaries_are_ptx) return !spec.compile_only && declares_variable(binary_of(program));
  bool asked = spec.asks_for_newer_language();  // OpenCL C 1.x has no such variables
  if (spec.from == GOCL_FROM_BUILTIN || (!asked && !quirks.prefers_newest_language)) return false;
  size_t size = 0;
  cl_int status = api.clGetProgramBuildInfo(program, device.id(), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                                            sizeof size, &size, nullptr);
  bool is_unsure = quirks.reports_variables ? status != CL_SUCCESS : asked;
  // Some drivers count constants too.
  return (size > 0 || is_unsure) && !is_proved_to_have_none(spec);
}

}  // namespace gocl
