#include "program/source/tokens.h"

namespace gocl {
namespace {

struct LineDirective {
  uint32_t at;  // its own line in the text
  uint64_t next_line;
  std::string file;
};

std::vector<LineDirective> line_directives(std::string_view source) {
  std::vector<LineDirective> found;
  std::vector<Token> tokens = tokenize(source);
  for (Tokens words : directives_in(tokens)) {
    LineDirective directive{words[0].line, 0, found.empty() ? "" : found.back().file};
    if (words[1] != "line" || !parse_number(token_at(words, 2).text, directive.next_line)) continue;
    if (const Token& name = token_at(words, 3); name.kind == Token::kQuoted) {
      directive.file.clear();
      for (size_t at = 1; at + 1 < name.text.size(); ++at)
        directive.file += name.text[at += name.text[at] == '\\' ? 1 : 0];
    }
    found.push_back(std::move(directive));
  }
  return found;
}

// The directive that holds for a line of the text, which becomes the line that the directive makes it.
const LineDirective* locate(const std::vector<LineDirective>& directives, uint64_t& line) {
  auto after =
      std::ranges::partition_point(directives, [&](const LineDirective& its) { return its.at < line; });
  if (after == directives.begin()) return nullptr;
  line = after[-1].next_line + line - after[-1].at - 1;
  return &after[-1];
}

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

}  // namespace

std::string c_string(std::string_view text) {
  std::string quoted = "\"";
  for (char c : text) {
    if (c == '"' || c == '\\' || c == '?') quoted += '\\';
    quoted += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return quoted + '"';
}

std::string apply_line_directives(std::string_view log, const TextOfName& text_of) {
  constexpr std::string_view kFrom = "In file included from ";
  std::map<std::string, std::vector<LineDirective>> known;
  std::string mapped;
  while (!log.empty()) {
    std::string_view line = take_line(log);
    if (line.starts_with(kFrom))
      mapped += std::exchange(line, line.substr(kFrom.size())).substr(0, kFrom.size());
    size_t colon = std::min(line.find(':', 2), line.size());  // past the letter of a drive
    size_t end = line.find(':', colon + 1);
    if (uint64_t number = 0;
        end != line.npos && parse_number(line.substr(colon + 1, end - colon - 1), number)) {
      auto [file, is_new] = known.try_emplace(std::string(line.substr(0, colon)));
      if (is_new) file->second = line_directives(text_of(file->first));
      if (const LineDirective* directive = locate(file->second, number)) {
        append(mapped, {directive->file, ":", number});
        line.remove_prefix(end);
      }
    }
    mapped += line;
  }
  return mapped;
}

std::string comment_by_line_number(std::string_view source) {
  constexpr uint64_t kMostLines = 1 << 20;
  std::vector<LineDirective> directives = line_directives(source);
  std::vector<std::vector<std::pair<std::string_view, std::string_view>>> rows;
  for (uint64_t at = 1; !source.empty(); ++at) {
    std::string_view text = trim(take_line(source));
    uint64_t line = at;
    const LineDirective* directive = locate(directives, line);
    if (directive == nullptr || line - 1 >= kMostLines || text.empty() || text.starts_with('#') ||
        directive->file == "<gocl>")
      continue;
    rows.resize(std::max<size_t>(rows.size(), line));
    rows[line - 1].emplace_back(directive->file, text);
  }
  std::string comment = "/*";
  for (const auto& row : rows) {
    std::string joined;
    for (auto [file, text] : row)
      append(joined, {joined.empty() ? "" : "  |  ", row.size() > 1 ? cat({file, ": "}) : "", text});
    comment += replace_all(replace_all(joined, "*/", "* /"), "?/", "? /");
    comment += joined.ends_with('\\') ? ".\n" : "\n";
  }
  return comment + "*/\n";
}

}  // namespace gocl
