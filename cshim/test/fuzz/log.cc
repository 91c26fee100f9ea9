// A compiler's log, and the #line directives of its source.
#include <span>

#include "fuzz.h"
#include "program/log.h"
#include "program/source/tokens.h"

void fuzz(std::string_view input) {
  gocl::BuildLog log{std::string(input)};
  for (const gocl_diagnostic& one : std::span(log.view().diagnostics, log.view().diagnostic_count)) {
    assert(one.line >= 0 && one.column >= 0 && gocl::is_one_of(one.severity, "error warning note"));
    assert(input.contains(one.file) && input.contains(one.message));
  }
  assert(!log.summary().empty());
  assert(gocl::apply_line_directives(input, [&](const std::string&) { return input; }).empty() ==
         input.empty());
  std::string comment = gocl::comment_by_line_number(input);
  assert(gocl::join_spliced_lines(comment).find("*/", 2) == gocl::join_spliced_lines(comment).size() - 3);
}
