//go:build ignore

#include "source_includes.h"

#include <algorithm>
#include <map>

#include "file.h"
#include "source_tokens.h"

namespace gocl {
namespace {

std::string normalize_text(std::string_view text, const std::string& path) {
  if (text.size() > kMaxSourceSize)
    refuse({path, " has ", text.size(), " bytes; the limit is ", kMaxSourceSize});
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    refuse({path, " is UTF-16; save it as UTF-8"});
  if (size_t at = text.find('\0'); at != text.npos) {
    refuse({path, " has a NUL byte on line ", 1 + std::count(text.begin(), text.begin() + at, '\n'),
            "; remove it"});
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string clean;
  for (size_t at = 0; (at = text.find('\r')) != text.npos;) {
    append(clean, {text.substr(0, at), "\n"});
    text.remove_prefix(at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
  }
  return clean.append(text);
}

std::string c_string(std::string_view text) {
  std::string quoted = "\"";
  for (char c : text) {
    if (c == '"' || c == '\\' || c == '?') quoted += '\\';
    quoted += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return quoted + '"';
}

struct Directive {
  std::string_view name, text;
  Tokens operands;
  uint32_t last_line;
};

struct SourceFile {
  std::string text;
  std::vector<Token> tokens;
  std::vector<Directive> directives;
  size_t number = 0;
  bool once = false;     // has #pragma once
  bool guarded = false;  // lies wholly inside #ifndef X, #define X
  bool seen = false;     // was included where no condition could have hidden it
  int open = 0;          // times it is being expanded
};

bool is_pragma_once(const Directive& directive) {
  return directive.name == "pragma" && token_at(directive.operands, 0) == "once";
}

bool has_guard(const SourceFile& file) {
  const auto& all = file.directives;
  if (all.size() < 3 || !file.tokens.front().in_directive || !file.tokens.back().in_directive ||
      all[0].name != "ifndef" || all[1].name != "define" ||
      token_at(all[0].operands, 0).text != token_at(all[1].operands, 0).text) {
    return false;
  }
  int depth = 0;
  for (const Directive& directive : all) {
    if (depth == 1 && directive.name.starts_with("el")) return false;
    depth += directive.name.starts_with("if") ? 1 : directive.name == "endif" ? -1 : 0;
    if (depth == 0) return &directive == &all.back();
  }
  return false;
}

void scan_directives(SourceFile& file) {
  file.tokens = tokenize(file.text);
  Tokens tokens = file.tokens;
  for (size_t i = 0; i < tokens.size(); ++i) {
    size_t end = tokens[i].starts_directive ? directive_end(tokens, i) : 0;
    if (end < i + 2) continue;
    file.directives.push_back({tokens[i + 1].text, text_between(tokens[i], tokens[end - 1]),
                               tokens.subspan(i + 2, end - i - 2), tokens[end - 1].line});
    file.once = file.once || is_pragma_once(file.directives.back());
  }
  file.guarded = has_guard(file);
}

// Conditions are left to the compiler, so every include is written out, and one that cannot be becomes
// an #error that counts only if it is reached.
class Expander {
 public:
  Expander(const std::vector<std::string>& dirs, const FileReader& read) : dirs_(dirs), read_(read) {}

  Expansion run(std::string_view source, const std::string& path) {
    SourceFile& root = files_[path].emplace();
    root.text = normalize_text(source, path);
    if (contains(root.text, "include") || contains(root.text, "once")) scan_directives(root);
    expand(path, root, 0, true);
    return std::move(out_);
  }

 private:
  void write(Pieces pieces) {
    append(out_.text, pieces);
    if (out_.text.size() > kMaxSourceSize + 4096)
      refuse({"the source with its includes is over ", kMaxSourceSize, " bytes"});
  }

  void expand(const std::string& path, SourceFile& file, size_t depth, bool certain) {
    if (depth > kMaxIncludeDepth) refuse({"includes nest more than ", kMaxIncludeDepth, " deep at ", path});
    file.seen = file.seen || certain;
    ++file.open;
    if (file.once) write({"#ifndef GOCL_ONCE_", file.number, "\n#define GOCL_ONCE_", file.number, "\n"});
    std::string name = c_string(path);
    write({"#line 1 ", name, "\n"});
    const char* done = file.text.data();
    int conditions = file.guarded ? -1 : 0;
    bool shifted = false;
    for (const Directive& directive : file.directives) {
      conditions += directive.name.starts_with("if") ? 1 : directive.name == "endif" ? -1 : 0;
      if (directive.name == "undef") forget_guard(token_at(directive.operands, 0).text);
      bool included = directive.name == "include";
      // A #line inside a branch that is not taken is skipped with it, so each branch's end repeats it.
      bool branch_end = shifted && (directive.name == "endif" || directive.name.starts_with("el"));
      if (!included && !branch_end && !is_pragma_once(directive)) continue;
      write({std::string_view(done, directive.text.data()), branch_end ? directive.text : ""});
      if (included) include(directive, path, file, depth, certain && conditions == 0);
      write({"\n#line ", directive.last_line, " ", name, "\n"});
      done = directive.text.data() + directive.text.size();
      shifted = true;
    }
    write({std::string_view(done, file.text.data() + file.text.size()), "\n", file.once ? "\n#endif\n" : ""});
    --file.open;
  }

  void include(const Directive& directive, const std::string& from, const SourceFile& parent, size_t depth,
               bool certain) {
    std::string_view operand =
        directive.operands.empty() ? "" : text_between(directive.operands.front(), directive.operands.back());
    bool quoted = operand.size() > 2 && operand.front() == '"' && operand.back() == '"';
    bool angled = operand.size() > 2 && operand.front() == '<' && operand.back() == '>';
    out_.reads_files = true;
    if (!quoted && !angled) {
      out_.complete = false;
      return write({directive.text});
    }
    std::string name(operand.substr(1, operand.size() - 2));
    // A guard has emptied the second round of a cycle by now.
    if (parent.open > 1) return write({"#error ", c_string(cat({"include cycle through ", name}))});
    for (size_t i = 0; i <= dirs_.size(); ++i) {
      size_t place = quoted ? i : (i + 1) % (dirs_.size() + 1);
      std::string path = join_path(place == 0 ? join_path(from, "..") : dirs_[place - 1], name);
      SourceFile* file = load(path);
      if (file == nullptr) continue;
      if (!file->seen || !(file->once || file->guarded)) expand(path, *file, depth + 1, certain);
      return;
    }
    write({"#error ", c_string(cat({"include file not found: ", name}))});
  }

  SourceFile* load(const std::string& path) {
    auto [entry, is_new] = files_.try_emplace(path);
    std::optional<SourceFile>& file = entry->second;
    if (auto text = is_new ? read_(path) : std::nullopt) {
      file.emplace().text = normalize_text(*text, path);
      file->number = ++loaded_;
      scan_directives(*file);
    }
    return file ? &*file : nullptr;
  }

  void forget_guard(std::string_view macro) {
    for (auto& [path, file] : files_) {
      if (file && file->guarded && token_at(file->directives[0].operands, 0) == macro) file->seen = false;
    }
  }

  const std::vector<std::string>& dirs_;
  const FileReader& read_;
  std::map<std::string, std::optional<SourceFile>> files_;
  size_t loaded_ = 0;
  Expansion out_;
};

}  // namespace

Expansion expand_includes(std::string_view source, const std::string& path,
                          const std::vector<std::string>& dirs, const FileReader& read) {
  return Expander(dirs, read).run(source, path);
}

}  // namespace gocl
