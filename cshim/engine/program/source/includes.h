// Finds a superset of the files that a source might include. Which of them it does include, how often and
// in what order is for the compiler to decide.
#pragma once

#include "program/source/bundle.h"

namespace gocl {

inline constexpr size_t kMaxSourceSize = 32 << 20;  // with its includes

// Stands in for the disk. It gives nothing for a missing file, and for a path that ends in a slash the
// folder's names, one on each line.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

struct Gathered {
  std::string text;  // a bundle, if the source might include anything
  bool reads_files = false;
  bool complete = true;  // false if the compiler might read a file that is not in the text
};

// `defines` come before the source, which is at `path` or, if that is empty, is `source` and lies in the
// working folder. A null reader means the disk. A byte-order mark and CRLF make no difference.
Gathered gather_source(const std::string& defines, std::string_view source, const std::string& path,
                       const std::vector<std::string>& dirs, const FileReader& read);

}  // namespace gocl
