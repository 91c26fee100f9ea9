// Each mention of a macro, a type or a function costs all the arrays in its definition, wherever that stands.

#include "program/source/facts.h"

namespace gocl {
namespace {

constexpr uint64_t kAnySize = 1 << 30;

uint64_t capped(uint64_t size) { return std::min(size, kAnySize); }

// Upper bounds on what a name or some tokens stand for.
struct Bound {
  uint64_t arrays = 0;        // the bytes in its arrays
  uint64_t numbers = 0;       // and in its other members, if it is a type
  uint64_t value = kAnySize;  // if it is a constant
};

class Sizer {
 public:
  explicit Sizer(Tokens source)
      : unknown_type_(has_any(source, "struct union typedef") ? kAnySize : builtin_type("long16")->size),
        tokens_left_(64 * source.size()) {}

  Bound measure(Tokens tokens, int nesting = 0) {
    if (nesting > 64 || tokens.size() > tokens_left_) return {kAnySize};
    tokens_left_ -= tokens.size();
    Bound total{.value = 1};
    Statement now;
    for (size_t at = 0; at < tokens.size(); ++at) {
      const Token& token = tokens[at];
      Bound own = token == "," && now.depth == 0 ? now.type : bound_of(token, nesting);
      // A product is no less than a sum, a difference or a quotient of the same numbers, from 2 up.
      if (!token.is("( ) + - * /")) total.value = capped(total.value * std::max<uint64_t>(own.value, 2));
      if (token == "[") own.arrays = array_bytes(tokens, at, now, nesting);
      if (now.is_private && token_at(tokens, at + 1) != "*") total.arrays = capped(total.arrays + own.arrays);
      total.numbers = capped(total.numbers + own.numbers);
      now.note(token, own);
    }
    return total;
  }

  Bound bound_of(const Token& token, int nesting) {
    if (token.kind == Token::kNumber)
      return {0, 0, capped(std::strtoull(cat({token.text}).c_str(), nullptr, 0))};
    if (token == "##") return {0, unknown_type_};
    if (const gocl_type* number = builtin_type(token.text)) return {0, number->size};
    if (token == "*" || classify_word(token.text) == Word::kType) return {0, sizeof(uint64_t)};
    auto found = definitions.find(token.text);
    if (found == definitions.end()) return {};
    auto [known, is_new] = bounds_.try_emplace(token.text);  // a name costs nothing within itself
    if (!is_new) return known->second;
    Bound most{.value = 0};
    for (Tokens definition : found->second) {
      Bound one = measure(definition, nesting + 1);
      most = {std::max(most.arrays, one.arrays), std::max(most.numbers, one.numbers),
              std::max(most.value, one.value)};
    }
    return known->second = most;
  }

  std::map<std::string_view, std::vector<Tokens>> definitions;

 private:
  struct Statement {
    void note(const Token& token, const Bound& own) {
      if (token == ";" || (depth == 0 && token.is(in_value ? "}" : "{ }"))) {
        *this = {.depth = std::min(depth, 1)};  // a `for` goes on
        return;
      }
      depth = std::max(0, depth + (token.opens() ? 1 : token.closes() ? -1 : 0));
      if (!in_value && token != "[" && own.arrays + own.numbers > type.arrays + type.numbers) type = own;
      if (depth > 0) return;
      if (token.is("= += -= *= /= %= |= &= ^= <<= >>= ++ -- return ,")) in_value = token != ",";
      if (token.is("local __local constant __constant global __global *")) is_private = token == "*";
    }

    Bound type{};  // the largest that it has named
    int depth = 0;
    bool in_value = false, is_private = true;
  };

  // Of the array whose lengths start at `open`; 0 for a subscript.
  uint64_t array_bytes(Tokens tokens, size_t open, const Statement& now, int nesting) {
    const Token &before = token_at(tokens, open - 2), &name = token_at(tokens, open - 1);
    if (name.kind != Token::kIdentifier && name != ")") return 0;
    size_t end = open;
    while (token_at(tokens, end) == "[") end = find_any(tokens, end + 1, "[ ]") + 1;
    const Token& after = token_at(tokens, end);
    bool is_after_word = before.kind == Token::kIdentifier && !before.is("return else do sizeof case");
    bool follows_type = builtin_type(name.text) != nullptr || (is_after_word && name != ")");
    bool is_ended = after.is("; , __attribute__") || (after == "=" && token_at(tokens, end + 1) == "{");
    bool is_in_head = now.depth == 0 && !now.in_value && (before.is("* , ) }") || name == ")");
    if (!follows_type && !(is_in_head && is_ended)) return 0;
    uint64_t listed =
        after == "=" ? find_any(tokens, end, "; [") - end + token_at(tokens, end + 1).text.size() : 1;
    uint64_t bytes = now.type.arrays + now.type.numbers;
    if (bytes == 0) bytes = unknown_type_;
    for (size_t close = 0; open < end; open = close + 1) {
      close = find_any(tokens, open + 1, "[ ]");
      Tokens length = tokens.subspan(open + 1, close - open - 1);
      bytes = capped(bytes * (length.empty() ? listed : measure(length, nesting + 1).value));
    }
    return bytes;
  }

  std::map<std::string_view, Bound> bounds_;
  uint64_t unknown_type_;
  size_t tokens_left_;  // keeps the time linear
};

// The length of the top-level declaration at the start of the code. A function's body starts at `body`.
size_t read_item(Tokens code, size_t& body, std::vector<std::string_view>& names) {
  size_t end = 0;
  for (bool is_function = false; end < code.size() && body == 0 && token_at(code, end - 1) != ";"; ++end) {
    const Token &token = code[end], &next = token_at(code, end + 1);
    bool is_name = token.kind == Token::kIdentifier && token != "__attribute__" && !is_reserved(token.text);
    if (is_name && (next.is("; , ( [ { __attribute__") || token_at(code, end - 1) == "}"))
      names.push_back(token.text);
    is_function = is_function || (is_name && next == "(" && code[0] != "typedef");
    if (is_function && token == "{") body = end;
    if (token.opens()) end = std::min(closing_bracket(code, end), code.size() - 1);
  }
  return end;
}

}  // namespace

void bound_private_arrays(std::string_view source, std::map<std::string_view, uint64_t>& kernels) {
  std::vector<Token> tokens = tokenize(source), code = tokens;
  std::erase_if(code, [](const Token& token) { return token.in_directive; });
  // Any kernel pays for all but the other kernels, and for types and macros too if their names may be pasted.
  bool pastes = source.contains("##");
  std::vector<Tokens> shared;
  Sizer sizer(tokens);
  for (Tokens directive : directives_in(tokens)) {
    if (directive[1] != "define" || directive.size() < 4) continue;
    sizer.definitions[directive[2].text].push_back(directive.subspan(3));
    if (pastes) shared.push_back(directive.subspan(3));
  }
  const auto macros = sizer.definitions;
  for (Tokens rest = code; !rest.empty();) {
    // A macro may hold whole functions, so it stands alone.
    size_t macro_end = token_at(rest, 1) == "(" ? std::min(closing_bracket(rest, 1) + 1, rest.size()) : 1;
    size_t body = 0;
    std::vector<std::string_view> names;
    size_t end = macros.contains(rest[0].text) ? macro_end : read_item(rest, body, names);
    Tokens item = std::exchange(rest, rest.subspan(end)).first(end).subspan(body);
    bool is_type = body == 0 && item[0].is("typedef struct union");
    if (body == 0 && !is_type) names.clear();
    for (std::string_view name : names) sizer.definitions[name].push_back(item);
    bool is_named_only = is_type ? !pastes : names.size() == 1 && kernels.contains(names[0]);
    // Braces that an #if leaves unpaired run several declarations together.
    if (!is_named_only || !is_balanced(item) || has_any(item, "kernel __kernel")) shared.push_back(item);
  }
  uint64_t common = 0;
  for (Tokens part : shared) common += sizer.measure(part).arrays;
  for (auto& [name, bound] : kernels) bound = common + sizer.bound_of({name}, 0).arrays;
}

}  // namespace gocl
