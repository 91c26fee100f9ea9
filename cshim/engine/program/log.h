#pragma once

#include "base/type.h"

namespace gocl {

// A compiler's log, with the diagnostics that could be read from it.
class BuildLog : NonCopyable {
 public:
  explicit BuildLog(std::string text) : text_(std::move(text)) {
    for (std::string_view line : split(text_, '\n')) read_line(line);
  }

  gocl_log view() const {
    return {text_.c_str(), diagnostics_.data(), static_cast<uint32_t>(diagnostics_.size())};
  }

  // The first errors as file:line:column lines, or the log itself if none could be read.
  std::string summary() const {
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

 private:
  // Removes "error: " or the like from the front of `text`, and returns the severity.
  static const char* take_severity(std::string_view& text) {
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
  static bool take_position(std::string_view& text, int32_t& position) {
    if (!text.starts_with(':') || text.starts_with(":-")) return false;
    auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), position);
    text.remove_prefix(end - text.data());
    return error == std::errc();
  }

  // Clang writes "file:1:2: error: text", and PoCL "error: file:1:2 <Spelling=file:3:4>: text".
  void read_line(std::string_view line) {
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

  std::string text_;
  TypeStore strings_;
  std::vector<gocl_diagnostic> diagnostics_;
};

}  // namespace gocl
