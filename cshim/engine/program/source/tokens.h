// OpenCL C as preprocessing tokens. Any bytes may be given.
#pragma once

#include "base/text.h"

namespace gocl {

struct Token {
  enum Kind : uint8_t { kIdentifier, kNumber, kQuoted, kPunctuator };

  bool operator==(std::string_view other) const { return text == other; }
  // Whether it is one of the space-separated words.
  bool is(std::string_view words) const { return is_one_of(text, words); }
  bool opens() const { return text == "(" || text == "[" || text == "{"; }
  bool closes() const { return text == ")" || text == "]" || text == "}"; }

  std::string_view text;  // within the source
  uint32_t line = 0;      // from 1
  Kind kind = kPunctuator;
  bool in_directive = false;
  bool starts_directive = false;  // the '#'
};

using Tokens = std::span<const Token>;

// Skips comments. A spliced line counts as a space, so join the lines first where a token could hide.
std::vector<Token> tokenize(std::string_view source);

// Whether every compiler is sure to find these tokens in the source, and no others. That rules out
// trigraphs, digraphs, stray bytes, and splices or comments in places where they might hide something.
bool has_plain_spelling(std::string_view source, Tokens tokens);

inline bool is_word_byte(char c) {
  return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$' ||
         (c & 0x80) != 0;
}

// Whether it is "name" or <name>.
inline bool is_header_name(std::string_view text) {
  return text.size() > 2 &&
         ((text.front() == '"' && text.back() == '"') || (text.front() == '<' && text.back() == '>'));
}

// Removes each backslash that ends a line, with that line's end.
std::string join_spliced_lines(std::string_view source);

// An empty token outside the list, so that looking around needs no checks.
inline const Token& token_at(Tokens tokens, size_t index) {
  static constexpr Token kNone;
  return index < tokens.size() ? tokens[index] : kNone;
}

// The index of the first token from `at` on that is one of the words; the list's size if none is.
inline size_t find_any(Tokens tokens, size_t at, std::string_view words) {
  while (at < tokens.size() && !tokens[at].is(words)) ++at;
  return at;
}
inline bool has_any(Tokens tokens, std::string_view words) {
  return find_any(tokens, 0, words) < tokens.size();
}

// Each directive that has a name, from its '#'.
std::vector<Tokens> directives_in(Tokens tokens);

// One past the last token of the directive that starts at `hash`.
inline size_t directive_end(Tokens tokens, size_t hash) {
  size_t end = hash + 1;
  while (end < tokens.size() && tokens[end].in_directive && !tokens[end].starts_directive) ++end;
  return end;
}

// The bracket that closes the one at `open`, passing over directives; the list's size if none does.
size_t closing_bracket(Tokens tokens, size_t open);

// Whether each bracket has a partner.
bool is_balanced(Tokens tokens);

// The source, in which each directive has what `edit` gives, if anything, in place of its words after the
// '#'.
std::string edit_directives(std::string_view source, const std::function<std::string(Tokens)>& edit);

// The source from the first token to the last.
inline std::string_view text_between(const Token& first, const Token& last) {
  return {first.text.data(), last.text.data() + last.text.size()};
}

// lines.cc finds the places that #line directives give to a text's lines.

// The text as a string literal on one line.
std::string c_string(std::string_view text);
// The directive that starts a file, with its line's end.
inline std::string line_directive(std::string_view file) { return cat({"#line 1 ", c_string(file), "\n"}); }

// Some compilers ignore #line, and count the lines of the text that they were given. This puts the user's
// files and lines in their place. `text_of` gives the text that a name in the log stands for, or none.
using TextOfName = std::function<std::string_view(const std::string& name)>;
std::string apply_line_directives(std::string_view log, const TextOfName& text_of);

// A comment whose line n holds line n of each file in the source. A tool that quotes the source by line
// number alone finds the right text there.
std::string comment_by_line_number(std::string_view source);

}  // namespace gocl
