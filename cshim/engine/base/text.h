#pragma once

#include <concepts>
#include <initializer_list>

#include "base/standard.h"

namespace gocl {

// Part of a message: text or an integer. Cheap to make, so that error paths compile to little.
class Piece {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Piece(const char* text) : text_(text) {}
  Piece(std::string_view text) : text_(text) {}
  Piece(const std::string& text) : text_(text) {}
  template <std::integral T>
  Piece(T number) : bits_(static_cast<uint64_t>(number)), form_(std::is_signed_v<T> ? kSigned : kUnsigned) {}
  // NOLINTEND(google-explicit-constructor)

  void append_to(std::string& out) const;

 private:
  std::string_view text_;
  uint64_t bits_ = 0;
  enum { kText, kSigned, kUnsigned } form_ = kText;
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
std::string_view environment(const char* name);

// FNV-1a. Saved programs hold it, so it cannot change.
inline constexpr uint64_t kHashSeed = 0xcbf29ce484222325;
uint64_t hash_bytes(std::string_view bytes, uint64_t hash = kHashSeed);
inline uint64_t hash_number(uint64_t number, uint64_t hash) {
  hash = (hash ^ number) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

}  // namespace gocl
