#pragma once

#include "base/type.h"

namespace gocl {

// A compiler's log, with the diagnostics that could be read from it.
class BuildLog {
 public:
  explicit BuildLog(std::string text);
  BuildLog(const BuildLog&) = delete;
  BuildLog& operator=(const BuildLog&) = delete;

  gocl_log view() const {
    return {text_.c_str(), diagnostics_.data(), static_cast<uint32_t>(diagnostics_.size())};
  }
  // The first errors as file:line:column lines, or the log itself if none could be read.
  std::string summary() const;

 private:
  void read_line(std::string_view line);

  std::string text_;
  TypeStore strings_;
  std::vector<gocl_diagnostic> diagnostics_;
};

}  // namespace gocl
