#include "program/remote.h"

#include "program/source/includes.h"

namespace gocl {
namespace {

constexpr size_t kMaxIncludeDepth = 200;  // as in clang
constexpr std::string_view kReport = "gocl-reached ";
constexpr std::string_view kReportMacros =
    "#define GOCL_REPORT(site, name) \"gocl-reached \" #site \" \" #name\n"
    "#define GOCL_REPORT_EXPANDED(site, name) GOCL_REPORT(site, name)\n";

[[noreturn]] void refuse_on_remote(std::string_view what) {
  fail(GOCL_ERROR_UNSUPPORTED, {"a remote device cannot read files, so it does not support ", what});
}

}  // namespace

JoinedSource::JoinedSource(const Mirror& mirror) : mirror_(mirror) {
  pieces_ = {cat({kReportMacros, mirror.bundle().before, "\n"}), mirror.bundle().after};
  add_file(std::prev(pieces_.end()), mirror.path_of(mirror.bundle().main), 0);
}

std::string JoinedSource::find(const std::string& folder, std::string_view operand) const {
  std::string name(operand.substr(1, operand.size() - 2));
  std::vector<std::string> folders(operand[0] == '"' ? 1 : 0, folder);
  for (const std::string& place : mirror_.bundle().search) folders.push_back(mirror_.path_of(place));
  for (const std::string& each : folders) {
    if (std::string path = cat({each, "/", name}); !mirror_.text_at(path).empty()) return path;
  }
  return "";
}

void JoinedSource::add_file(Pieces::iterator before, const std::string& path, size_t depth) {
  std::string_view file = mirror_.text_at(path);
  if (file.empty()) refuse({"the source lacks its main file"});
  if (depth > kMaxIncludeDepth) refuse({"includes nest more than ", kMaxIncludeDepth, " deep"});
  if ((size_ += file.size()) > 2 * kMaxSourceSize)
    refuse({"the source with its includes written out is over ", 2 * kMaxSourceSize, " bytes"});
  std::string folder = path.substr(0, path.rfind('/'));
  std::string once =
      cat({"GOCL_ONCE_", hash_bytes(real_path(path).substr(real_path(mirror_.empty_folder()).size()))});
  std::vector<Token> all = tokenize(file);
  Tokens tokens = all;
  const char* copied = file.data();
  auto replace = [&](std::string_view part, std::string with) {
    pieces_.emplace(before, std::exchange(copied, part.data() + part.size()), part.data());
    return pieces_.insert(before, std::move(with));
  };
  pieces_.insert(before, cat({"#ifndef ", once, "\n"}));
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "_Pragma" && token_at(tokens, i + 2) == "\"once\"")
      refuse_on_remote("_Pragma(\"once\")");
    if (tokens[i].text.starts_with("__has_include") && token_at(tokens, i + 1) == "(" &&
        token_at(tokens, i - 1) != "define") {
      size_t end = find_any(tokens, i + 2, ")");
      std::string_view operand =
          end > i + 2 && end < tokens.size() ? text_between(tokens[i + 2], tokens[end - 1]) : "";
      if (tokens[i] != "__has_include" || !is_header_name(operand))
        refuse_on_remote(cat({tokens[i].text, " of a macro"}));
      replace(text_between(tokens[i], tokens[end]), find(folder, operand).empty() ? "0" : "1");
      i = end;
    }
    if (!tokens[i].starts_directive) continue;
    Tokens directive = tokens.subspan(i, directive_end(tokens, i) - i);
    std::string_view name = token_at(directive, 1).text;
    std::string_view whole = text_between(directive.front(), directive.back());
    if (is_one_of(name, "include_next import")) refuse_on_remote(cat({"#", name}));
    if (name == "pragma" && token_at(directive, 2) == "once") {
      replace(whole, "#define " + once);
    } else if (name == "include" && directive.size() > 2) {
      std::string_view operand = text_between(directive[2], directive.back());
      bool computed = !is_header_name(operand);
      std::string report =
          computed ? cat({"#pragma GCC error GOCL_REPORT_EXPANDED(", sites_.size(), ", ", operand, ")"})
                   : cat({"#error ", kReport, sites_.size(), " ", operand});
      sites_.push_back({replace(whole, report), folder, depth, computed, false});
    } else if (is_one_of(name, "else endif")) {
      replace(whole, std::string(whole));  // a #line in the branch before may have been skipped
    } else {
      continue;
    }
    // The file's first line names it, and is not the user's.
    pieces_.insert(before, cat({"\n#line ", directive.back().line - 1, " ", token_at(tokens, 3).text, "\n"}));
    i += directive.size() - 1;
  }
  pieces_.insert(before, cat({std::string_view(copied, file.data() + file.size()), "\n#endif\n"}));
}

bool JoinedSource::add_reported(std::string_view log) {
  bool added = false;
  for (std::string_view line : split(log, '\n')) {
    size_t at = line.find(kReport);
    line = trim(line.substr(at == line.npos ? line.size() : at + kReport.size()));
    size_t space = line.find(' ');
    uint64_t index = 0;
    if (space == line.npos || !parse_number(line.substr(0, space), index) || index >= sites_.size()) continue;
    Site site = sites_[index];
    // A file that is still to come may define the macro anew.
    if (site.done || (site.computed && added)) continue;
    sites_[index].done = added = true;
    std::string_view operand = line.substr(space + 1);
    std::string path = is_header_name(operand) ? find(site.folder, operand) : "";
    *site.piece = path.empty() ? cat({"#error ", operand, " file not found"}) : "";
    if (!path.empty()) add_file(site.piece, path, site.depth + 1);
  }
  return added;
}

}  // namespace gocl
