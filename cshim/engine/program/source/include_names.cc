#include "program/source/include_names.h"

#include "program/source/tokens.h"

namespace gocl {
namespace {

constexpr std::string_view kBlanks = " \t\f\v";
constexpr size_t kLongestName = 4096;

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (const auto* at = text.begin(); (at = std::find_if(at, text.end(), is_word_byte)) != text.end();) {
    const auto* end = std::find_if_not(at, text.end(), is_word_byte);
    words.emplace_back(std::exchange(at, end), end);
  }
  return words;
}

std::string_view without_leading(std::string_view text, std::string_view bytes) {
  return text.substr(std::min(text.find_first_not_of(bytes), text.size()));
}

// Whether the '#' of a directive, in any spelling, might stand at the end of the text.
bool may_end_in_hash(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  return text.ends_with('#') || text.ends_with("%:") || text.ends_with("?\?=") || text.ends_with("*/");
}

// Bytes outside ASCII become spaces, as a compiler may take some of them for that.
std::string ascii_only(std::string text) {
  std::ranges::replace_if(
      text, [](char byte) { return (byte & 0x80) != 0; }, ' ');
  return text;
}

}  // namespace

IncludeNames find_include_names(std::string_view source) {
  // Comments are left out only where it is sure what is one.
  std::vector<Token> tokens = tokenize(source);
  bool plain = has_plain_spelling(source, tokens);
  std::string joined = plain ? "" : join_spliced_lines(source);
  std::string ascii = ascii_only(joined);
  std::string_view text = plain ? source : joined;
  std::string_view searched = plain ? source : ascii;
  std::vector<std::string_view> words = words_in(ascii);
  for (const Token& token : tokens) {
    if (plain && token.in_directive && token.kind == Token::kIdentifier) words.push_back(token.text);
  }

  IncludeNames names;
  for (std::string_view previous; std::string_view word : words) {
    size_t at = word.data() - searched.data();
    bool is_test = is_one_of(word, "__has_include __has_include_next __has_embed") &&
                   !is_one_of(previous, "defined ifdef ifndef define");
    previous = word;
    if (!is_test &&
        !(is_one_of(word, "include include_next import embed") && may_end_in_hash(searched.substr(0, at))))
      continue;
    std::string_view operand = without_leading(text.substr(at + word.size()), is_test ? " \t(" : kBlanks);
    operand = operand.substr(0, kLongestName);
    size_t end = operand.find_first_of(operand.starts_with('<') ? ">\n" : "\"\n", 1);
    if ((operand.starts_with('<') || operand.starts_with('"')) && end != operand.npos &&
        operand[end] != '\n') {
      names.literals.emplace(operand.substr(1, end - 1));
    } else {
      names.computed = true;
    }
  }
  return names;
}

void MacroVocabulary::add(std::string_view source) {
  std::string joined = join_spliced_lines(source);
  std::vector<Token> tokens = tokenize(joined);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (!token.in_directive || token_at(tokens, i - 2) == "line") continue;
    if (token.text.size() > 2 && token.text[0] == '"')
      strings_.emplace(token.text.substr(1, token.text.size() - 2));
    for (std::string_view word : words_in(token.text)) words_.emplace(word);
    pastes_ = pastes_ || token == "##";
    climbs_ = climbs_ || contains(token.text, "../") || (token == "." && token_at(tokens, i + 1) == ".");
  }
}

bool MacroVocabulary::can_spell(std::string_view name) const {
  if (name == "..") return climbs_;
  return std::ranges::all_of(words_in(name), [&](std::string_view word) { return can_spell_word(word); });
}

// Digits may come from the compiler's own macros.
bool MacroVocabulary::can_spell_word(std::string_view word) const {
  auto is_known = [&](std::string_view part) {
    return words_.contains(part) || part.find_first_not_of("0123456789") == part.npos;
  };
  if (!pastes_) return is_known(word);
  std::vector<char> reached(word.size() + 1);
  reached[0] = 1;
  for (size_t from = 0; from < word.size(); ++from) {
    for (size_t to = from + 1; reached[from] != 0 && to <= word.size(); ++to) {
      if (is_known(word.substr(from, to - from))) reached[to] = 1;
    }
  }
  return reached.back() != 0;
}

}  // namespace gocl
