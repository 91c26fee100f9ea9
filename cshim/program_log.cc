//go:build ignore

#include "program_log.h"

#include <algorithm>

#include "source_tokens.h"

namespace gocl {
namespace {

// Removes "error: " or the like from the front of `text`, and returns the severity.
const char* take_severity(std::string_view& text) {
  if (text.starts_with("fatal ")) text.remove_prefix(6);
  for (const char* severity : {"error", "warning", "note"}) {
    std::string label = cat({severity, ": "});
    if (!text.starts_with(label)) continue;
    text.remove_prefix(label.size());
    return severity;
  }
  return nullptr;
}

// Removes ":123" from the front of `text`.
bool take_position(std::string_view& text, int32_t& position) {
  size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
  uint64_t number = 0;
  if (!text.starts_with(':') || !parse_number(text.substr(1, end - 1), number) || number > INT32_MAX)
    return false;
  position = static_cast<int32_t>(number);
  text.remove_prefix(end);
  return true;
}

struct LineDirective {
  uint32_t at;  // its own line in the text
  uint64_t next_line;
  std::string file;
};

std::vector<LineDirective> line_directives(std::string_view source) {
  std::vector<LineDirective> found;
  std::vector<Token> tokens = tokenize(source);
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    LineDirective directive{tokens[i].line, 0, found.empty() ? "" : found.back().file};
    if (!tokens[i].starts_directive || tokens[i + 1] != "line" ||
        !parse_number(tokens[i + 2].text, directive.next_line))
      continue;
    if (const Token& name = token_at(tokens, i + 3); name.in_directive && name.kind == Token::kQuoted) {
      directive.file.clear();
      for (size_t at = 1; at + 1 < name.text.size(); ++at)
        directive.file += name.text[at += name.text[at] == '\\' ? 1 : 0];
    }
    found.push_back(std::move(directive));
  }
  return found;
}

}  // namespace

std::string apply_line_directives(std::string_view log, std::string_view source) {
  std::vector<LineDirective> directives;
  std::string mapped;
  while (!log.empty()) {
    std::string_view line = log.substr(0, std::min(log.find('\n'), log.size() - 1) + 1);
    log.remove_prefix(line.size());
    std::string_view rest = line.substr(std::min(line.size(), line.find(':')));
    int32_t number = 0;
    if (is_one_of(line.substr(0, line.size() - rest.size()), "<kernel> input.cl") &&
        take_position(rest, number)) {
      if (directives.empty()) directives = line_directives(source);
      auto after = std::partition_point(directives.begin(), directives.end(), [&](const LineDirective& its) {
        return its.at < static_cast<uint32_t>(number);
      });
      bool is_users = std::any_of(directives.begin(), directives.end(),
                                  [&](const LineDirective& its) { return line.starts_with(its.file + ":"); });
      if (after != directives.begin() && !is_users) {
        append(mapped, {after[-1].file, ":", after[-1].next_line + number - after[-1].at - 1});
        line = rest;
      }
    }
    mapped += line;
  }
  return mapped;
}

BuildLog::BuildLog(std::string text) : text_(std::move(text)) {
  for (std::string_view line : split(text_, '\n')) read_line(line);
}

// Clang writes "file:1:2: error: text", and PoCL "error: file:1:2 <Spelling=file:3:4>: text".
void BuildLog::read_line(std::string_view line) {
  constexpr size_t kLongestPath = 4096;
  const char* leading = take_severity(line);
  for (size_t colon = line.find(':'); colon < std::min(line.size(), kLongestPath);
       colon = line.find(':', colon + 1)) {
    gocl_diagnostic diagnostic{};
    std::string_view rest = line.substr(colon);
    if (!take_position(rest, diagnostic.line) || !take_position(rest, diagnostic.column)) continue;
    if (size_t end = rest.find(">: "); rest.starts_with(" <") && end != rest.npos)
      rest.remove_prefix(end + 1);
    if (!rest.starts_with(": ")) continue;
    rest.remove_prefix(2);
    diagnostic.severity = leading != nullptr ? leading : take_severity(rest);
    if (diagnostic.severity == nullptr) return;
    diagnostic.file = strings_.keep(line.substr(0, colon));
    diagnostic.message = strings_.keep(trim(rest));
    diagnostics_.push_back(diagnostic);
    return;
  }
}

std::string BuildLog::summary() const {
  constexpr int kMostErrors = 10;
  constexpr size_t kMostBytes = 4096;
  std::string lines;
  int errors = 0;
  for (const gocl_diagnostic& diagnostic : diagnostics_) {
    if (diagnostic.severity != std::string_view("error") || ++errors > kMostErrors) continue;
    append(lines, {"\n", diagnostic.file, ":", diagnostic.line, ":", diagnostic.column,
                   ": error: ", diagnostic.message});
  }
  if (errors > kMostErrors) append(lines, {"\nand ", errors - kMostErrors, " more errors"});
  return errors > 0 ? lines : cat({"\n", std::string_view(text_).substr(0, kMostBytes)});
}

}  // namespace gocl
