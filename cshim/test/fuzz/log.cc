// A compiler's log, and the #line directives of its source.
#include <span>

#include "fuzz.h"
#include "program_log.h"

void fuzz(std::string_view input) {
  gocl::BuildLog log{std::string(input)};
  for (const gocl_diagnostic& one : std::span(log.view().diagnostics, log.view().diagnostic_count)) {
    assert(one.line >= 0 && one.column >= 0 && gocl::is_one_of(one.severity, "error warning note"));
    assert(gocl::contains(input, one.file) && gocl::contains(input, one.message));
  }
  assert(!log.summary().empty());
  assert(gocl::apply_line_directives(input, input).empty() == input.empty());
}
