// The parts of the standard library that the whole engine uses. A file names any other that it needs.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cctype>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

namespace gocl {

using namespace std::string_view_literals;

// The base of a class whose objects are neither copied nor moved.
struct NonCopyable {
  NonCopyable() = default;
  NonCopyable(const NonCopyable&) = delete;
  NonCopyable& operator=(const NonCopyable&) = delete;
};

// Never 0, and never used again, as an address or a cl_mem may be.
inline uint64_t next_serial() {
  static std::atomic<uint64_t> last{0};
  return ++last;
}

// The T that lies at `bytes`, however they are aligned.
template <class T>
T load_bytes(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

}  // namespace gocl
