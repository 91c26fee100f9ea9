#include "program/source/arrays.h"

#include <cstdlib>

#include "base/type.h"
#include "program/source/tokens.h"

namespace gocl {
namespace {

constexpr uint64_t kAnySize = 1 << 30;
constexpr uint64_t kLargestVector = 128;

uint64_t capped(uint64_t size) { return std::min(size, kAnySize); }

// Bounds on the values of constant expressions.
class Lengths {
 public:
  explicit Lengths(const std::vector<Tokens>& macros) {
    for (Tokens macro : macros) macros_[macro[0].text].bodies.push_back(macro.subspan(1));
  }

  uint64_t bound(Tokens expression, int depth = 0) {
    // A product is no less than a sum, a difference or a quotient of the same numbers, from 2 up.
    uint64_t product = 1;
    for (const Token& token : expression) {
      if (is_one_of(token.text, "( ) + - * /")) continue;
      product = capped(product * std::max<uint64_t>(bound(token, depth), expression.size() > 1 ? 2 : 1));
    }
    return product;
  }

 private:
  struct Macro {
    std::vector<Tokens> bodies;
    uint64_t bound = 0;
  };

  uint64_t bound(const Token& token, int depth) {
    if (token.kind == Token::kNumber)
      return capped(std::strtoull(std::string(token.text).c_str(), nullptr, 0));
    auto found = macros_.find(token.text);
    if (found == macros_.end() || depth > 16) return kAnySize;
    Macro& macro = found->second;
    if (macro.bound != 0) return macro.bound;
    macro.bound = kAnySize;  // in case it names itself
    uint64_t most = 1;
    for (Tokens body : macro.bodies) most = std::max(most, bound(body, depth + 1));
    return macro.bound = most;
  }

  std::map<std::string_view, Macro> macros_;
};

// Tells an array's declaration from a subscript by what stands around it.
class Statement {
 public:
  void note(const Token& token) {
    if (is_one_of(token.text, "( [") || (token == "{" && in_value_)) ++depth_;
    if (is_one_of(token.text, ") ] }") && depth_ > 0) {
      --depth_;
    } else if (token == ";" || (depth_ == 0 && is_one_of(token.text, "{ }"))) {
      *this = {};
    }
    if (depth_ > 0) return;
    if (is_one_of(token.text, "= += -= *= /= |= &= ^= return")) in_value_ = true;
    if (token == ",") in_value_ = false;
    if (is_one_of(token.text, "local __local constant __constant")) is_private_ = false;
    if (token == "*") is_private_ = true;  // a pointer to such memory
  }

  bool is_in_head() const { return depth_ == 0 && !in_value_; }

  bool declares(const Token& before_name, const Token& after_lengths, const Token& next) const {
    if (!is_private_) return false;
    if (before_name.kind == Token::kIdentifier)
      return !is_one_of(before_name.text, "return else do sizeof case");
    return is_in_head() && is_one_of(before_name.text, "* , ) }") &&
           (is_one_of(after_lengths.text, "; , __attribute__") || (after_lengths == "=" && next == "{"));
  }

  uint64_t element_size = kLargestVector;

 private:
  size_t depth_ = 0;
  bool in_value_ = false, is_private_ = true;
};

class ArrayFinder {
 public:
  explicit ArrayFinder(const std::vector<Tokens>& macros) : lengths_(macros) {}

  void note_type(std::string_view name, uint64_t array_bytes) { types_[name] = array_bytes + kLargestVector; }

  // The bytes of the array, or of the type with arrays in it, that this token declares.
  uint64_t step(Tokens tokens, size_t at, Statement& statement) {
    uint64_t bytes = 0;
    if (auto type = types_.find(tokens[at].text); type != types_.end()) {
      if (token_at(tokens, at + 1) != "*") bytes = statement.element_size = type->second;
    } else if (const gocl_type* number = statement.is_in_head() ? builtin_type(tokens[at].text) : nullptr) {
      statement.element_size = token_at(tokens, at + 1) == "*" ? 8 : number->size;
    }
    if (tokens[at].kind == Token::kIdentifier && token_at(tokens, at + 1) == "[") {
      uint64_t count = 1;
      size_t after = at + 1;
      while (token_at(tokens, after) == "[") {
        size_t end = after + 1;
        while (end < tokens.size() && !is_one_of(tokens[end].text, "[ ]")) ++end;
        count = capped(count * (end > after + 1 ? lengths_.bound(tokens.subspan(after + 1, end - after - 1))
                                                : initialized_length(tokens, end + 1)));
        after = end + 1;
      }
      if (statement.declares(token_at(tokens, at - 1), token_at(tokens, after), token_at(tokens, after + 1)))
        bytes = capped(count * statement.element_size);
    }
    statement.note(tokens[at]);
    return bytes;
  }

 private:
  static uint64_t initialized_length(Tokens tokens, size_t equals) {
    size_t end = equals;
    while (token_at(tokens, equals) == "=" && end < tokens.size() && !is_one_of(tokens[end].text, "; ["))
      ++end;
    return end - equals + token_at(tokens, equals + 1).text.size();
  }

  Lengths lengths_;
  std::map<std::string_view, uint64_t> types_;
};

// The name and all that follows it, for each #define.
std::vector<Tokens> macros_in(Tokens tokens) {
  std::vector<Tokens> macros;
  for (size_t i = 0; i < tokens.size(); ++i) {
    size_t end = tokens[i].starts_directive ? directive_end(tokens, i) : 0;
    if (end > i + 2 && tokens[i + 1] == "define") macros.push_back(tokens.first(end).subspan(i + 2));
  }
  return macros;
}

}  // namespace

PrivateArrays::PrivateArrays(std::string_view source) {
  std::vector<Token> tokens = tokenize(source);
  std::vector<Tokens> macros = macros_in(tokens);
  ArrayFinder finder(macros);
  std::vector<Token> code;
  std::map<std::string_view, int> mentions;
  for (const Token& token : tokens) {
    if (token.kind == Token::kIdentifier) ++mentions[token.text];
    if (!token.in_directive) code.push_back(token);
  }
  for (size_t first = 0, end = 0; first < code.size(); first = end) {
    // One top-level declaration, and its words outside all brackets.
    Statement statement;
    uint64_t bytes = 0;
    std::vector<std::string_view> words;
    bool is_type = is_one_of(code[first].text, "typedef struct union");
    bool is_function = false;
    for (size_t depth = 0; end < code.size();) {
      const Token& token = code[end];
      bytes = capped(bytes + finder.step(code, end++, statement));
      if (depth == 0 && token.kind == Token::kIdentifier && token != "__attribute__")
        words.push_back(token.text);
      if (depth == 0 && token == "(" && token_at(code, end - 2) != "__attribute__") is_function = true;
      if (is_one_of(token.text, "( [ {")) ++depth;
      if (is_one_of(token.text, ") ] }") && depth > 0) --depth;
      if (depth == 0 && (token == ";" || (token == "}" && (is_function || !is_type)))) break;
    }
    if (bytes == 0) continue;
    auto is_kernel = [](std::string_view word) { return is_one_of(word, "kernel __kernel"); };
    if (is_type && !is_function) {
      for (std::string_view word : words) {
        if (!is_reserved(word)) finder.note_type(word, bytes);
      }
    } else {
      (std::ranges::any_of(words, is_kernel) && mentions[words.back()] == 1 ? own_[words.back()] : shared_) +=
          bytes;
    }
  }
  for (Tokens macro : macros) {
    Statement statement;
    for (size_t at = 0; at + 1 < macro.size(); ++at) shared_ += finder.step(macro.subspan(1), at, statement);
  }
}

uint64_t PrivateArrays::bound_for(std::string_view kernel) const {
  uint64_t own = 0;
  if (auto found = own_.find(kernel); found != own_.end()) own = found->second;
  return shared_ + own;
}

}  // namespace gocl
