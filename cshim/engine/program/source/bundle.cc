#include "program/source/bundle.h"

#include "base/file.h"
#include "program/source/tokens.h"

namespace gocl {
namespace {

constexpr std::string_view kRecord = "\n#pragma gocl ";

[[noreturn]] void refuse_bundle(std::string_view line) {
  refuse({"the list of the source's files is damaged at \"#pragma gocl ", line.substr(0, 200), "\""});
}

std::string checked_path(std::string_view path) {
  auto climbs = [](std::string_view part) { return part == ".." || part.starts_with("..\\"); };
  if (!path.starts_with("gocl-") || contains(path, "\\..") || std::ranges::any_of(split(path, '/'), climbs))
    refuse_bundle(path);
  return std::string(path);
}

}  // namespace

bool is_bundle(std::string_view text) { return contains(text, cat({kRecord, "main gocl-"})); }

std::string write_bundle(const Bundle& bundle) {
  std::string text = cat({bundle.before, kRecord, "main ", bundle.main});
  for (const std::string& path : bundle.search) append(text, {kRecord, "search ", path});
  for (const std::string& path : bundle.folders) append(text, {kRecord, "folder ", path});
  for (const auto& [path, target] : bundle.links) append(text, {kRecord, "link ", path, "\n", target});
  // A space keeps a line of the user's from being a record.
  for (const auto& [path, contents] : bundle.files)
    append(text, {kRecord, "file ", path, "\n", replace_all(contents, kRecord, "\n #pragma gocl ")});
  append(text, {kRecord, "end\n", bundle.after});
  return text;
}

Bundle read_bundle(std::string_view text) {
  Bundle bundle;
  size_t at = text.find(kRecord);
  bundle.before = text.substr(0, at);
  while (at != text.npos) {
    text.remove_prefix(at + kRecord.size());
    at = text.find(kRecord);
    std::string_view line = text.substr(0, text.find('\n'));
    if (line == "end" && !bundle.main.empty()) {
      bundle.after = text.substr(line.size());
      return bundle;
    }
    std::string_view kind = line.substr(0, line.find(' '));
    if (kind == line || !is_one_of(kind, "main search folder link file")) refuse_bundle(line);
    std::string path = checked_path(line.substr(kind.size() + 1));
    std::string_view body = text.substr(0, at);
    body.remove_prefix(std::min(line.size() + 1, body.size()));
    if (kind == "main") bundle.main = path;
    if (kind == "search") bundle.search.push_back(path);
    if (kind == "folder") bundle.folders.push_back(path);
    if (kind == "link") bundle.links[path] = checked_path(body);
    if (kind == "file") bundle.files[path] = body;
  }
  refuse_bundle("end");
}

std::string with_missing_includes_as_errors(std::string_view text) {
  Bundle bundle = read_bundle(text);
  std::set<std::string> names;
  for (const auto* entries : {&bundle.files, &bundle.links}) {
    for (const auto& [path, contents] : *entries) names.insert(file_name(path));
  }
  if (!has_plain_spelling(text, tokenize(text))) return std::string(text);
  return edit_directives(text, [&](Tokens directive) -> std::string {
    std::string_view operand = directive.size() > 2 ? text_between(directive[2], directive.back()) : "";
    if (directive[1] != "include" || !is_header_name(operand)) return "";
    std::string name(operand.substr(1, operand.size() - 2));
    if (is_absolute(name) || names.contains(file_name(name))) return "";
    // The error keeps the column of the name.
    return cat(
        {std::string(operand.data() - directive[1].text.data(), ' '), "error ", operand, " file not found"});
  });
}

}  // namespace gocl
