#include "program/source/tokens.h"

namespace gocl {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The length of the line splice at `at`, or 0. Compilers allow blanks after the backslash.
size_t splice_length(std::string_view text, size_t at) {
  if (text[at] != '\\') return 0;
  size_t end = text.find_first_not_of(" \t\r\f\v", at + 1);
  return end != text.npos && text[end] == '\n' ? end + 1 - at : 0;
}

// Where the line comment or quoted text that starts at `at` ends.
size_t end_on_line(std::string_view text, size_t at, char quote) {
  for (++at; at < text.size() && text[at] != '\n';) {
    if (quote != 0 && text[at] == quote) return at + 1;
    size_t splice = splice_length(text, at);
    at += splice > 0 ? splice : (quote != 0 && text[at] == '\\' ? 2 : 1);
  }
  return std::min(at, text.size());
}

size_t number_end(std::string_view text, size_t at) {
  for (++at; at < text.size(); ++at) {
    char last = static_cast<char>(text[at - 1] | 32);
    bool exponent_sign = (text[at] == '+' || text[at] == '-') && (last == 'e' || last == 'p');
    if (!is_word_byte(text[at]) && text[at] != '.' && !exponent_sign) break;
  }
  return at;
}

size_t punctuator_length(std::string_view rest) {
  if (rest.size() < 2 || !contains("=<>+-&|#.:%", rest.substr(1, 1))) return 1;
  if (rest.starts_with("<<=") || rest.starts_with(">>=") || rest.starts_with("...")) return 3;
  constexpr std::string_view kPairs =
      "-> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ## <: :> <% %> %:";
  return is_one_of(rest.substr(0, 2), kPairs) ? 2 : 1;
}

Token read_token(std::string_view source, size_t at) {
  Token token;
  char first = source[at];
  size_t end = at;
  if (first == '"' || first == '\'') {
    token.kind = Token::kQuoted;
    end = end_on_line(source, at, first);
  } else if (is_digit(first) || (first == '.' && at + 1 < source.size() && is_digit(source[at + 1]))) {
    token.kind = Token::kNumber;
    end = number_end(source, at);
  } else if (is_word_byte(first)) {
    token.kind = Token::kIdentifier;
    while (end < source.size() && is_word_byte(source[end])) ++end;
  } else {
    end += punctuator_length(source.substr(at));
  }
  token.text = source.substr(at, end - at);
  return token;
}

bool is_plain_token(const Token& token) {
  std::string_view text = token.text;
  if (token.kind == Token::kQuoted)
    return text.size() > 1 && text.back() == text.front() && !contains(text, "\n");
  if (token.kind == Token::kPunctuator)
    return contains("!#%&()*+,-./:;<=>?[]^{|}~", text.substr(0, 1)) && !is_one_of(text, "<: :> <% %> %:");
  return std::ranges::none_of(text, [](char c) { return c == '$' || (c & 0x80) != 0; });
}

// Compilers read the rest of some directives as mere text, in which nothing starts a comment.
bool ends_with_its_line(std::string_view line) {
  size_t comment = line.rfind("/*");
  return !line.ends_with('\\') && (comment == line.npos || contains(line.substr(comment + 2), "*/"));
}

}  // namespace

bool has_plain_spelling(std::string_view source, Tokens tokens) {
  for (size_t at = 0; at < source.size(); ++at) {
    std::string_view rest = source.substr(at);
    if (rest.size() > 2 && rest.starts_with("??") && contains("=/'()!<>-", rest.substr(2, 1))) return false;
    size_t splice = splice_length(source, at);
    if (splice > 0 && (splice > 2 || at == 0 || !contains(" \t;,(){}", source.substr(at - 1, 1))))
      return false;
  }
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!is_plain_token(tokens[i]) || (tokens[i].text.starts_with('#') && !tokens[i].in_directive))
      return false;
    const Token& name = token_at(tokens, i + 1);
    if (!tokens[i].starts_directive || !name.in_directive || is_one_of(name.text, "define if elif")) continue;
    std::string_view rest = source.substr(name.text.data() - source.data());
    if (!ends_with_its_line(rest.substr(0, rest.find('\n')))) return false;
  }
  return true;
}

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  uint32_t line = 1;
  bool at_line_start = true;
  bool in_directive = false;
  for (size_t at = 0, end = 0; at < source.size(); at = end) {
    std::string_view rest = source.substr(at);
    if (rest[0] == '\n') {
      at_line_start = true;
      in_directive = false;
      end = at + 1;
    } else if (rest[0] == ' ' || (rest[0] >= '\t' && rest[0] <= '\r')) {
      end = at + 1;
    } else if (size_t splice = splice_length(source, at); splice > 0) {
      end = at + splice;
    } else if (rest.starts_with("//")) {
      end = end_on_line(source, at, 0);
    } else if (rest.starts_with("/*")) {
      end = std::min(source.find("*/", at + 2), source.size() - 2) + 2;
    } else {
      Token& token = tokens.emplace_back(read_token(source, at));
      token.line = line;
      token.starts_directive = at_line_start && token == "#";
      token.in_directive = in_directive = in_directive || token.starts_directive;
      at_line_start = false;
      end = at + token.text.size();
    }
    line += std::count(source.begin() + at, source.begin() + end, '\n');
  }
  return tokens;
}

std::string join_spliced_lines(std::string_view source) {
  std::string joined;
  joined.reserve(source.size());
  for (size_t at = 0; at < source.size();) {
    size_t splice = splice_length(source, at);
    if (splice == 0) joined += source[at];
    at += std::max<size_t>(splice, 1);
  }
  return joined;
}

const Token& token_at(Tokens tokens, size_t index) {
  static constexpr Token kNone;
  return index < tokens.size() ? tokens[index] : kNone;
}

size_t directive_end(Tokens tokens, size_t hash) {
  size_t end = hash + 1;
  while (end < tokens.size() && tokens[end].in_directive && !tokens[end].starts_directive) ++end;
  return end;
}

size_t closing_bracket(Tokens tokens, size_t open) {
  size_t depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.in_directive || token.kind != Token::kPunctuator) continue;
    if (token == "(" || token == "[" || token == "{") ++depth;
    if ((token == ")" || token == "]" || token == "}") && --depth == 0) return i;
  }
  return tokens.size();
}

}  // namespace gocl
