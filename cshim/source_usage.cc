//go:build ignore

#include "source_usage.h"

#include <algorithm>

namespace gocl {
namespace {

// What happens to the object that the tokens [first, last] name.
Usage usage_at(Tokens body, size_t first, size_t last) {
  size_t before = first - 1;
  while (token_at(body, before) == "(") --before;
  size_t after = last + 1;
  for (;; ++after) {
    const Token& token = token_at(body, after);
    if (token == ".") {
      ++after;
    } else if (token == "[") {
      after = closing_bracket(body, after);
    } else if (token != ")") {
      break;
    }
  }
  const Token& operand = token_at(body, before - 1);
  bool binary_and = operand == "]" || operand.kind == Token::kNumber ||
                    (operand.kind == Token::kIdentifier && !is_one_of(operand.text, "return else do sizeof"));
  Usage usage;
  usage.only_indexed = (token_at(body, before) != "&" || binary_and) && token_at(body, after) != "->";
  usage.assigned = is_one_of(token_at(body, before).text, "++ --") ||
                   is_one_of(token_at(body, after).text, "= += -= *= /= %= &= |= ^= <<= >>= ++ --");
  return usage;
}

bool reads_as(Tokens body, size_t at, std::initializer_list<std::string_view> texts) {
  return std::all_of(texts.begin(), texts.end(),
                     [&](std::string_view text) { return token_at(body, at++) == text; });
}

// Whether a statement starts at `at`, directly in the body, with no way to jump past it.
bool always_runs(Tokens body, size_t at) {
  size_t depth = 0;
  for (const Token& token : body.first(at)) {
    if (is_one_of(token.text, "return goto")) return false;
    depth += is_one_of(token.text, "( [ {") ? 1 : is_one_of(token.text, ") ] }") ? -1 : 0;
  }
  return depth == 1 && is_one_of(body[at - 1].text, "; { }");
}

// Whether the variable is declared as `int name = get_global_id(0);` before `use`, and stays so.
bool holds_global_id(Tokens body, std::string_view name, size_t use) {
  size_t declared = std::find(body.begin(), body.end(), name) - body.begin();
  if (declared >= use || !reads_as(body, declared + 1, {"=", "get_global_id", "(", "0", ")", ";"}))
    return false;
  size_t start = declared;
  while (is_one_of(token_at(body, start - 1).text, "const unsigned int uint long ulong size_t")) --start;
  if (start == declared || !always_runs(body, start)) return false;
  for (size_t i = declared + 1; i < body.size(); ++i) {
    if (body[i] != name) continue;
    Usage usage = usage_at(body, i, i);
    if (usage.assigned || !usage.only_indexed) return false;
  }
  return true;
}

}  // namespace

Usage usage_of(Tokens body, std::string_view pointer) {
  Usage total;
  for (size_t i = 0; i < body.size() && total.only_indexed; ++i) {
    if (body[i] != pointer) continue;
    if (token_at(body, i + 1) != "[") return {false, true};
    Usage usage = usage_at(body, i, closing_bracket(body, i + 1));
    total = {usage.only_indexed, total.assigned || usage.assigned};
  }
  return total;
}

bool is_filled(Tokens body, std::string_view pointer) {
  if (std::count(body.begin(), body.end(), pointer) != 1) return false;
  size_t use = std::find(body.begin(), body.end(), pointer) - body.begin();
  size_t end = std::find(body.begin() + use, body.end(), ";") - body.begin();
  // A statement expression could return from inside the assignment.
  if (!always_runs(body, use) || std::find(body.begin() + use, body.begin() + end, "{") != body.begin() + end)
    return false;
  if (reads_as(body, use + 1, {"[", "get_global_id", "(", "0", ")", "]", "="})) return true;
  std::string_view index = token_at(body, use + 2).text;
  return reads_as(body, use + 1, {"[", index, "]", "="}) && holds_global_id(body, index, use);
}

}  // namespace gocl
