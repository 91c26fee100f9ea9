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

size_t number_length(std::string_view text) {
  size_t at = 1;
  for (; at < text.size(); ++at) {
    char last = static_cast<char>(text[at - 1] | 32);
    bool exponent_sign = (text[at] == '+' || text[at] == '-') && (last == 'e' || last == 'p');
    if (!is_word_byte(text[at]) && text[at] != '.' && !exponent_sign) break;
  }
  return at;
}

size_t punctuator_length(std::string_view rest) {
  if (rest.size() < 2 || !"=<>+-&|#.:%"sv.contains(rest.substr(1, 1))) return 1;
  if (rest.starts_with("<<=") || rest.starts_with(">>=") || rest.starts_with("...")) return 3;
  constexpr std::string_view kPairs =
      "-> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ## <: :> <% %> %:";
  return is_one_of(rest.substr(0, 2), kPairs) ? 2 : 1;
}

Token read_token(std::string_view rest) {
  auto token = [&](Token::Kind kind, size_t length) { return Token{rest.substr(0, length), 0, kind}; };
  if (rest[0] == '"' || rest[0] == '\'') return token(Token::kQuoted, end_on_line(rest, 0, rest[0]));
  if (is_digit(rest[rest[0] == '.' && rest.size() > 1 ? 1 : 0]))
    return token(Token::kNumber, number_length(rest));
  size_t length = std::ranges::find_if_not(rest, is_word_byte) - rest.begin();
  return length > 0 ? token(Token::kIdentifier, length) : token(Token::kPunctuator, punctuator_length(rest));
}

bool is_plain_token(const Token& token) {
  std::string_view text = token.text;
  if (text.starts_with('#')) return token.in_directive;
  if (token.kind == Token::kQuoted)
    return text.size() > 1 && text.back() == text.front() && !text.contains("\n");
  if (token.kind == Token::kPunctuator)
    return "!#%&()*+,-./:;<=>?[]^{|}~"sv.contains(text.substr(0, 1)) && !token.is("<: :> <% %> %:");
  return std::ranges::none_of(text, [](char c) { return c == '$' || (c & 0x80) != 0; });
}

// Compilers read the rest of some directives as mere text, in which nothing starts a comment.
bool ends_with_its_line(std::string_view line) {
  size_t comment = line.rfind("/*");
  return !line.ends_with('\\') && (comment == line.npos || (line.substr(comment + 2)).contains("*/"));
}

}  // namespace

bool has_plain_spelling(std::string_view source, Tokens tokens) {
  for (size_t at = 0; at < source.size(); ++at) {
    std::string_view rest = source.substr(at);
    if (rest.size() > 2 && rest.starts_with("??") && "=/'()!<>-"sv.contains(rest.substr(2, 1))) return false;
    size_t splice = splice_length(source, at);
    if (splice > 0 && (splice > 2 || at == 0 || !" \t;,(){}"sv.contains(source.substr(at - 1, 1))))
      return false;
  }
  for (Tokens directive : directives_in(tokens)) {
    std::string_view rest = source.substr(directive[1].text.data() - source.data());
    if (!directive[1].is("define if elif") && !ends_with_its_line(rest.substr(0, rest.find('\n'))))
      return false;
  }
  return std::ranges::all_of(tokens, is_plain_token);
}

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  uint32_t line = 1;
  bool at_line_start = true;
  bool in_directive = false;
  for (size_t at = 0, end = 0; at < source.size(); at = end) {
    std::string_view rest = source.substr(at);
    if (rest[0] == '\n') in_directive = false;
    if (rest[0] == ' ' || (rest[0] >= '\t' && rest[0] <= '\r')) {
      at_line_start = at_line_start || rest[0] == '\n';
      end = at + 1;
    } else if (size_t splice = splice_length(source, at); splice > 0) {
      end = at + splice;
    } else if (rest.starts_with("//")) {
      end = end_on_line(source, at, 0);
    } else if (rest.starts_with("/*")) {
      end = std::min(source.find("*/", at + 2), source.size() - 2) + 2;
    } else {
      Token& token = tokens.emplace_back(read_token(rest));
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
  for (size_t at = 0; at < source.size(); at += std::max<size_t>(splice_length(source, at), 1)) {
    if (splice_length(source, at) == 0) joined += source[at];
  }
  return joined;
}

std::vector<Tokens> directives_in(Tokens tokens) {
  std::vector<Tokens> directives;
  for (size_t i = 0; i < tokens.size(); ++i) {
    size_t end = tokens[i].starts_directive ? directive_end(tokens, i) : 0;
    if (end > i + 1) directives.push_back(tokens.subspan(i, end - i));
  }
  return directives;
}

std::string edit_directives(std::string_view source, const std::function<std::string(Tokens)>& edit) {
  std::vector<Token> tokens = tokenize(source);
  std::string edited;
  const char* copied = source.data();
  for (Tokens directive : directives_in(tokens)) {
    std::string_view old = text_between(directive[1], directive.back());
    if (std::string words = edit(directive); !words.empty())
      append(edited, {std::string_view(std::exchange(copied, old.data() + old.size()), old.data()), words});
  }
  return edited.append(copied, source.data() + source.size());
}

bool is_balanced(Tokens tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    depth += token.opens() ? 1 : token.closes() ? -1 : 0;
    if (depth < 0) return false;
  }
  return depth == 0;
}

size_t closing_bracket(Tokens tokens, size_t open) {
  size_t depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    if (tokens[i].in_directive) continue;
    if (tokens[i].opens()) ++depth;
    if (tokens[i].closes() && --depth == 0) return i;
  }
  return tokens.size();
}

}  // namespace gocl
