// What the host and a worker say to each other. A request is a list of OpenCL calls, each with its arguments.
// The reply is the last call's result and then its outputs, so the host knows its exact size beforehand.
#pragma once

#include "base/loader.h"

namespace gocl {

#define GOCL_ENUMERATE(name) name,
// The first five are the worker's own.
enum class Call : uint32_t {
  explain_start,
  finds_linker,
  poll_event,
  map_shared,
  unmap_shared,
  GOCL_REQUIRED_CALLS(GOCL_ENUMERATE) GOCL_OPTIONAL_CALLS(GOCL_ENUMERATE)
};
#undef GOCL_ENUMERATE

// In a request each call is its arguments and then a kCall.
struct Field {
  enum Kind : uint32_t { kCall, kWord, kInput, kOutput };

  Kind kind;
  uint32_t is_indirect;  // the call takes a pointer to the pointer to the bytes
  uint64_t value;        // the call, the word, or the number of bytes; an input's follow
};

// Any argument or result that is a number or an address.
template <class T>
uint64_t to_word(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<uintptr_t>(value);
  } else {
    return static_cast<uint64_t>(value);
  }
}

template <class T>
T from_word(uint64_t word) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

class Request {
 public:
  Request() { bytes_.reserve(512); }

  void word(uint64_t value) { add({Field::kWord, 0, value}); }
  // Null `bytes` arrive as null.
  void input(const void* bytes, size_t size, bool is_indirect = false) {
    if (bytes == nullptr) return word(0);
    add({Field::kInput, is_indirect, size});
    bytes_.append(static_cast<const char*>(bytes), size);
  }
  void output(void* bytes, size_t size, bool is_indirect = false) {
    if (bytes == nullptr) return word(0);
    add({Field::kOutput, is_indirect, size});
    outputs_.emplace_back(static_cast<char*>(bytes), size);
    reply_size_ += size;
  }
  void call(Call which) { add({Field::kCall, 0, to_word(which)}); }
  void release_first(uint64_t event) {
    const Field fields[] = {{Field::kWord, 0, event}, {Field::kCall, 0, to_word(Call::clReleaseEvent)}};
    bytes_.insert(0, reinterpret_cast<const char*>(fields), sizeof fields);
  }

  const std::string& bytes() const { return bytes_; }
  size_t reply_size() const { return reply_size_; }
  // Fills the outputs from a reply of that size, and gives its result.
  uint64_t deliver(std::string_view reply) const {
    for (size_t at = sizeof(uint64_t); std::span<char> output : outputs_)
      at += reply.copy(output.data(), output.size(), at);
    return load_bytes<uint64_t>(reply.data());
  }

 private:
  void add(Field field) { bytes_.append(reinterpret_cast<const char*>(&field), sizeof field); }

  std::string bytes_;
  std::vector<std::span<char>> outputs_;
  size_t reply_size_ = sizeof(uint64_t);
};

}  // namespace gocl
