// The outer structure of drivers' binaries. Drivers trust the sizes in it, and read past the end.
#pragma once

#include "base/text.h"

namespace gocl {

// Knows PoCL's own format and 64-bit ELF, which Intel and AMD use. Text and bitcode are parsed with care by
// their drivers.
inline bool is_cut_short(std::string_view binary) {
  bool is_short = false;
  auto holds = [&](uint64_t at, uint64_t size) {
    is_short = is_short || at > binary.size() || size > binary.size() - at;
    return !is_short;
  };
  auto number = [&](uint64_t at, size_t size) {
    uint64_t value = 0;
    if (holds(at, size)) std::memcpy(&value, binary.data() + at, size);
    return value;
  };
  auto opens_with = [&](std::string_view magic) {
    return binary.starts_with(magic) || magic.starts_with(binary);
  };
  if (opens_with("poclbin")) {
    uint64_t version = number(16, 4), kernels = number(20, 4), files = number(32, 4);
    if (version < 9 || version > 11) return is_short;
    // The size of a file leaves out its own 8 bytes, and that of a kernel does not.
    for (uint64_t i = 0, at = version == 9 ? 77 : 85; i < files + kernels && !is_short; ++i) {
      uint64_t size = std::max<uint64_t>(number(at, 8), i < files ? 0 : 8);
      at += i < files ? 8 : 0;
      if (holds(at, size)) at += size;
    }
  } else if (opens_with("\177ELF\2\1")) {
    constexpr uint64_t kHeader = 64, kNoBits = 8;
    uint64_t table = number(40, 8), sections = number(60, 2);
    for (uint64_t i = 0; holds(0, kHeader) && holds(table, sections * kHeader) && i < sections; ++i) {
      uint64_t at = table + i * kHeader;
      if (number(at + 4, 4) != kNoBits) holds(number(at + 24, 8), number(at + 32, 8));
    }
  }
  return is_short;
}

// Before it had a name at its start, it had three words: version 1, the size of what follows them, and a
// kind.
inline bool is_rusticl_binary(std::string_view binary) {
  return binary.starts_with("rusticl") || (binary.size() > 12 && load_bytes<uint32_t>(binary.data()) == 1 &&
                                           load_bytes<uint32_t>(binary.data() + 4) == binary.size() - 12);
}

}  // namespace gocl
