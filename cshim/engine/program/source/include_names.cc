#include "program/source/bundle.h"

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

// Whether the '#' of a directive, in any spelling, might stand at the end of the text.
bool may_end_in_hash(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  return text.ends_with('#') || text.ends_with("%:") || text.ends_with("?\?=") || text.ends_with("*/");
}

}  // namespace

IncludeNames find_include_names(std::string_view source) {
  // Comments are left out only where it is sure what is one.
  std::vector<Token> tokens = tokenize(source);
  bool plain = has_plain_spelling(source, tokens);
  std::string text = plain ? std::string(source) : join_spliced_lines(source);
  std::string ascii = plain ? "" : text;  // as a compiler may take some other bytes for spaces
  for (char& byte : ascii) byte = (byte & 0x80) != 0 ? ' ' : byte;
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
    bool is_directive =
        is_one_of(word, "include include_next import embed") && may_end_in_hash(searched.substr(0, at));
    if (!is_test && !is_directive) continue;
    at = std::min(text.find_first_not_of(is_test ? " \t(" : kBlanks, at + word.size()), text.size());
    std::string_view operand = std::string_view(text).substr(at, kLongestName);
    size_t end = operand.find_first_of(operand.starts_with('<') ? ">\n" : "\"\n", 1);
    if (end != operand.npos && "<\""sv.contains(operand.substr(0, 1)) && operand[end] != '\n') {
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
    if (is_header_name(token.text)) strings.emplace(token.text.substr(1, token.text.size() - 2));
    for (std::string_view word : words_in(token.text)) words.emplace(word);
    pastes = pastes || token == "##";
    climbs = climbs || token.text.contains("../") || (token == "." && token_at(tokens, i + 1) == ".");
  }
}

bool MacroVocabulary::can_spell(std::string_view name) const {
  if (name == "..") return climbs;
  // Digits may come from the compiler's own macros.
  auto is_known = [&](std::string_view part) {
    return words.contains(part) || part.find_first_not_of("0123456789") == part.npos;
  };
  return std::ranges::all_of(words_in(name), [&](std::string_view word) {
    std::set<size_t> reached{0};  // by pasting known words
    for (size_t from : reached) {
      for (size_t to = pastes ? from + 1 : word.size(); to <= word.size(); ++to) {
        if (is_known(word.substr(from, to - from))) reached.insert(to);
      }
    }
    return reached.contains(word.size());
  });
}

}  // namespace gocl
