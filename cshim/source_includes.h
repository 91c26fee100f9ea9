// Writes a source and its includes as one text. The compiler then reads no file, so the text alone is
// the cache's key, and no folder's name has to survive a driver's option parser.
#pragma once

#include <functional>
#include <optional>

#include "error.h"

namespace gocl {

inline constexpr size_t kMaxSourceSize = 32 << 20;  // with its includes
inline constexpr size_t kMaxIncludeDepth = 64;

// Nothing if there is no such file.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

struct Expansion {
  std::string text;
  bool reads_files = false;
  bool complete = true;  // false if an include's name comes from a macro, and is left to the compiler
};

// `path` names the source in diagnostics, and its folder is searched before `dirs`. Diagnostics keep
// their files and lines. A byte-order mark and CRLF make no difference.
Expansion expand_includes(std::string_view source, const std::string& path,
                          const std::vector<std::string>& dirs, const FileReader& read);

}  // namespace gocl
