#pragma once

#include "base/standard.h"

namespace gocl {

// Part of a message: text or an integer. Cheap to make, so that error paths compile to little.
struct Piece {
  Piece(const char* text) : text(text) {}
  Piece(std::string_view text) : text(text) {}
  Piece(const std::string& text) : text(text) {}
  template <std::integral T>
  Piece(T number) : bits(static_cast<uint64_t>(number)), form(std::is_signed_v<T> ? kSigned : kUnsigned) {}

  std::string_view text;
  uint64_t bits = 0;
  enum { kText, kSigned, kUnsigned } form = kText;
};

using Pieces = std::initializer_list<Piece>;

std::string cat(Pieces pieces);
void append(std::string& out, Pieces pieces);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }
bool contains_in_any_case(std::string_view text, std::string_view part);
// Whether `word` is one of the space-separated `words`.
bool is_one_of(std::string_view word, std::string_view words);
bool is_identifier(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
// The text with `with` in place of each `part` at or after `from`.
std::string replace_all(std::string_view text, std::string_view part, std::string_view with, size_t from = 0);
// Whether all of `text` is a decimal number.
bool parse_number(std::string_view text, uint64_t& number);
// The variable's value, or nothing.
inline std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// FNV-1a. Saved programs hold it, so it cannot change.
inline constexpr uint64_t kHashSeed = 0xcbf29ce484222325;
inline uint64_t hash_bytes(std::string_view bytes, uint64_t hash = kHashSeed) {
  for (unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}
inline uint64_t hash_number(uint64_t number, uint64_t hash) {
  hash = (hash ^ number) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

}  // namespace gocl
