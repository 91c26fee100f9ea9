#include "program/source/bundle.h"

#include "base/file.h"

namespace gocl {
namespace {

constexpr std::string_view kRecord = "\n#pragma gocl ";

[[noreturn]] void refuse_bundle(std::string_view line) {
  refuse({"the list of the source's files is damaged at \"#pragma gocl ", line.substr(0, 200), "\""});
}

std::string checked_path(std::string_view path) {
  std::string parts = cat({replace_all(path, "\\", "/"), "/"});
  if (!path.starts_with("gocl-") || parts.contains("/../") || path.contains("\\..")) refuse_bundle(path);
  return std::string(path);
}

}  // namespace

std::string normalize_text(std::string_view text, const std::string& path) {
  if (text.size() > kMaxSourceSize)
    refuse({path, " has ", text.size(), " bytes; the limit is ", kMaxSourceSize});
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    refuse({path, " is UTF-16; save it as UTF-8"});
  if (size_t at = text.find('\0'); at != text.npos)
    refuse(
        {path, " has a NUL byte on line ", 1 + std::ranges::count(text.substr(0, at), '\n'), "; remove it"});
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string plain =
      cat({line_directive(path), replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), "\n"});
  if (!plain.contains("embed") && !plain.contains("__FILE__")) return plain;
  // The compiler reads a copy, whose bytes and path are not the file's.
  return edit_directives(plain, [&](Tokens directive) -> std::string {
    if (directive[1] == "embed")
      return "error \"gocl does not support #embed; pass the bytes as an argument\"";
    bool is_itself = directive[1] == "include" && directive.size() == 3 && directive[2] == "__FILE__";
    return is_itself ? cat({"include \"", path == kNoPath ? kSourceName : file_name(path), "\""}) : "";
  });
}

std::optional<std::string> text_or_error(const FileReader& read, const std::string& path,
                                         const std::string& shown) {
  try {
    std::optional<std::string> bytes = read ? read(path) : read_file(path, kMaxSourceSize);
    return bytes ? std::optional(normalize_text(*bytes, shown)) : std::nullopt;
  } catch (const Error& error) {
    return cat({line_directive(shown), "#error ", c_string(error.message), "\n"});
  }
}

bool is_bundle(std::string_view text) { return text.contains(cat({kRecord, "main gocl-"})); }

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
  size_t at = text.find(kRecord);
  Bundle bundle{.before = std::string(text.substr(0, at))};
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
  bundle.files.merge(bundle.links);
  for (const auto& [path, contents] : bundle.files) names.insert(file_name(path));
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
