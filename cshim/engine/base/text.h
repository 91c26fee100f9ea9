#pragma once

#include <charconv>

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

[[gnu::noinline]] inline void append(std::string& out, Pieces pieces) {
  for (const auto& [text, bits, form] : pieces) {
    if (form == Piece::kText) out += text;
    if (form == Piece::kSigned) out += std::to_string(static_cast<int64_t>(bits));
    if (form == Piece::kUnsigned) out += std::to_string(bits);
  }
}

[[gnu::noinline]] inline std::string cat(Pieces pieces) {
  std::string out;
  append(out, pieces);
  return out;
}

inline bool contains_in_any_case(std::string_view text, std::string_view part) {
  auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  return std::ranges::contains_subrange(text, part, same);
}

// Whether `word` is one of the separated `words`.
inline bool is_one_of(std::string_view word, std::string_view words, char separator = ' ') {
  if (word.empty()) return false;
  for (size_t at = words.find(word); at != words.npos; at = words.find(word, at + 1)) {
    size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == separator) && (end == words.size() || words[end] == separator))
      return true;
  }
  return false;
}

inline bool is_identifier(std::string_view text) {
  constexpr std::string_view kLetters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return !text.empty() && text[0] > '9' && text.find_first_not_of(kLetters) == text.npos;
}

inline std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlank(" \t\r\n\0", 5);
  size_t first = text.find_first_not_of(kBlank);
  if (first == text.npos) return {};
  return text.substr(first, text.find_last_not_of(kBlank) + 1 - first);
}

inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    size_t end = std::min(text.find(separator), text.size());
    if (end > 0) parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

// The text with `with` in place of each `part` at or after `from`.
inline std::string replace_all(std::string_view text, std::string_view part, std::string_view with,
                               size_t from = 0) {
  std::string replaced;
  for (size_t at = 0; (at = text.find(part, std::exchange(from, 0))) != text.npos;) {
    append(replaced, {text.substr(0, at), with});
    text.remove_prefix(at + part.size());
  }
  return replaced.append(text);
}

// Whether all of `text` is a decimal number.
inline bool parse_number(std::string_view text, uint64_t& number) {
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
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
