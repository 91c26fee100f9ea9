// One text for a compiler that cannot read the mirror, or would look elsewhere first.
//
// Each #include starts as an error that names it. The compiler reports those that it comes to, their files
// are written in their places, and it is asked again until it reports none. So it still decides every
// condition, guard and name.
#pragma once

#include "program/mirror.h"

namespace gocl {

class JoinedSource {
 public:
  explicit JoinedSource(const Mirror& mirror) : mirror_(mirror) {
    pieces_ = {cat({kReportMacros, mirror.bundle().before, "\n"}), mirror.bundle().after};
    add_file(std::prev(pieces_.end()), mirror.path_of(mirror.bundle().main), 0);
  }

  std::string text() const {
    std::string text;
    for (const std::string& piece : pieces_) text += piece;
    return text;
  }

  // Writes in the files that the log asks for. False if it asks for none.
  bool add_reported(std::string_view log) {
    bool added = false;
    for (std::string_view line : split(log, '\n')) {
      size_t at = line.find(kReport);
      line = trim(line.substr(at == line.npos ? line.size() : at + kReport.size()));
      size_t space = line.find(' ');
      uint64_t index = 0;
      if (space == line.npos || !parse_number(line.substr(0, space), index) || index >= sites_.size())
        continue;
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

 private:
  using Pieces = std::list<std::string>;

  struct Site {
    Pieces::iterator piece;
    std::string folder;  // of the file that it stands in
    size_t depth;
    bool computed, done;
  };

  static constexpr size_t kMaxIncludeDepth = 200;  // as in clang
  static constexpr std::string_view kReport = "gocl-reached ";
  static constexpr std::string_view kReportMacros =
      "#define GOCL_REPORT(site, name) \"gocl-reached \" #site \" \" #name\n"
      "#define GOCL_REPORT_EXPANDED(site, name) GOCL_REPORT(site, name)\n";

  [[noreturn]] static void refuse_to_join(std::string_view what) {
    fail(GOCL_ERROR_UNSUPPORTED,
         {"the includes must be written out for this device, so it does not support ", what});
  }

  void add_file(Pieces::iterator before, const std::string& path, size_t depth) {
    std::string_view file = mirror_.text_at(path);
    if (file.empty()) refuse({"the source lacks its main file"});
    if (depth > kMaxIncludeDepth) refuse({"includes nest more than ", kMaxIncludeDepth, " deep"});
    size_ += file.size();
    if (size_ > 2 * kMaxSourceSize)
      refuse({"the source with its includes written out is over ", 2 * kMaxSourceSize, " bytes"});
    std::string folder = path.substr(0, path.rfind('/'));
    std::string once =
        cat({"GOCL_ONCE_", hash_bytes(real_path(path).substr(real_path(mirror_.empty_folder()).size()))});
    const std::vector<Token> tokens = tokenize(file);
    const char* copied = file.data();
    auto replace = [&](std::string_view part, std::string with) {
      pieces_.emplace(before, std::exchange(copied, part.data() + part.size()), part.data());
      return pieces_.insert(before, std::move(with));
    };
    pieces_.insert(before, cat({"#ifndef ", once, "\n"}));
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i] == "_Pragma" && token_at(tokens, i + 2) == "\"once\"")
        refuse_to_join("_Pragma(\"once\")");
      if (tokens[i].text.starts_with("__has_include") && token_at(tokens, i + 1) == "(" &&
          token_at(tokens, i - 1) != "define") {
        size_t end = find_any(tokens, i + 2, ")");
        std::string_view operand =
            end > i + 2 && end < tokens.size() ? text_between(tokens[i + 2], tokens[end - 1]) : "";
        if (tokens[i] != "__has_include" || !is_header_name(operand))
          refuse_to_join(cat({tokens[i].text, " of a macro"}));
        replace(text_between(tokens[i], tokens[end]), find(folder, operand).empty() ? "0" : "1");
        i = end;
      }
      if (!tokens[i].starts_directive) continue;
      Tokens directive(&tokens[i], directive_end(tokens, i) - i);
      const Token& name = token_at(directive, 1);
      std::string_view whole = text_between(directive.front(), directive.back());
      if (name.is("include_next import")) refuse_to_join(cat({"#", name.text}));
      if (name == "pragma" && token_at(directive, 2) == "once") {
        replace(whole, "#define " + once);
      } else if (name == "include" && directive.size() > 2) {
        std::string_view operand = text_between(directive[2], directive.back());
        bool computed = !is_header_name(operand);
        std::string report =
            computed ? cat({"#pragma GCC error GOCL_REPORT_EXPANDED(", sites_.size(), ", ", operand, ")"})
                     : cat({"#error ", kReport, sites_.size(), " ", operand});
        sites_.push_back({replace(whole, report), folder, depth, computed, false});
      } else if (name.is("else endif")) {
        replace(whole, std::string(whole));  // a #line in the branch before may have been skipped
      } else {
        continue;
      }
      // The file's first line names it, and is not the user's.
      pieces_.insert(before,
                     cat({"\n#line ", directive.back().line - 1, " ", token_at(tokens, 3).text, "\n"}));
      i += directive.size() - 1;
    }
    pieces_.insert(before, cat({std::string_view(copied, file.data() + file.size()), "\n#endif\n"}));
  }

  // The path of the file that `operand`, with its quotes or angles, names; empty if there is none.
  std::string find(const std::string& folder, std::string_view operand) const {
    std::string name(operand.substr(1, operand.size() - 2));
    std::vector<std::string> folders(operand[0] == '"' ? 1 : 0, folder);
    for (const std::string& place : mirror_.bundle().search) folders.push_back(mirror_.path_of(place));
    for (const std::string& each : folders) {
      if (std::string path = cat({each, "/", name}); !mirror_.text_at(path).empty()) return path;
    }
    return "";
  }

  const Mirror& mirror_;
  Pieces pieces_;
  std::vector<Site> sites_;
  size_t size_ = 0;
};

}  // namespace gocl
