// Between the engine's UTF-8 paths and the system's, which on Windows are UTF-16.
#pragma once

#include <filesystem>

#include "base/standard.h"

namespace gocl {

inline std::filesystem::path native_path(const std::string& utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

// With forward slashes.
inline std::string utf8_path(const std::filesystem::path& path) {
  std::u8string utf8 = path.generic_u8string();
  return {utf8.begin(), utf8.end()};
}

}  // namespace gocl
