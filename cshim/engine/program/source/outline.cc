#include "program/source/outline.h"

#include "base/type.h"

namespace gocl {
namespace {

bool is_opening(const Token& token) { return is_one_of(token.text, "( [ {"); }
bool is_closing(const Token& token) { return is_one_of(token.text, ") ] }"); }

bool is_balanced(Tokens tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    if ((depth += is_opening(token) ? 1 : is_closing(token) ? -1 : 0) < 0) return false;
  }
  return depth == 0;
}

Outline::MacroKind kind_of(Tokens body) {
  if (body.size() == 1 && builtin_type(body[0].text) != nullptr) return Outline::kType;
  auto is_value = [](const Token& token) {
    return token.kind == Token::kNumber || token.text.starts_with("CLK_");
  };
  auto is_allowed = [&](const Token& token) {
    return is_value(token) || is_one_of(token.text, "( ) + - * / | << >>");
  };
  bool is_constant = std::ranges::all_of(body, is_allowed) && std::ranges::any_of(body, is_value) &&
                     (is_value(body.back()) || body.back() == ")");
  return is_constant ? Outline::kConstant : Outline::kOpaque;
}

class Outliner {
 public:
  explicit Outliner(Outline& outline) : out_(outline) {}

  bool read(Tokens tokens) {
    for (size_t i = 0; i < tokens.size();) {
      size_t end = tokens[i].starts_directive ? directive_end(tokens, i) : i + 1;
      if (!(tokens[i].starts_directive ? read_directive(tokens.subspan(i, end - i)) : read_code(tokens[i])))
        return false;
      i = end;
    }
    return open_.empty() && branches_.empty() && find_items();
  }

 private:
  bool read_directive(Tokens directive) {
    std::string_view name = token_at(directive, 1).text;
    if (is_one_of(name, "define undef")) return directive.size() > 2 && read_macro(directive);
    if (is_one_of(name, "elif else endif")) {
      if (branches_.empty()) return false;
      branches_.pop_back();
    }
    if (is_one_of(name, "if ifdef ifndef elif else")) branches_.push_back(++last_branch_);
    if (name == "pragma") {
      return is_one_of(token_at(directive, 2).text, "OPENCL unroll nounroll") ||
             (is_one_of(token_at(directive, 2).text, "clang GCC") && token_at(directive, 3) == "diagnostic");
    }
    return is_one_of(name, "if ifdef ifndef elif else endif line error warning");
  }

  bool read_macro(Tokens directive) {
    std::string_view name = directive[2].text;
    Tokens body = directive.subspan(3);
    // Everything else is judged in the belief that these names mean what they usually do.
    if (is_reserved(name) || name.starts_with("CLK_") || name == "sampler_t" || !is_balanced(body))
      return false;
    // Where it is not defined, a name in lower case may be that of a built-in function.
    bool may_be_builtin = (directive[1] == "undef" || !branches_.empty()) &&
                          std::ranges::none_of(name, [](char c) { return c >= 'A' && c <= 'Z'; });
    Outline::MacroKind kind = may_be_builtin || name.starts_with('_') ? Outline::kOpaque : kind_of(body);
    if (auto [macro, is_new] = out_.macros.try_emplace(name, kind); macro->second != kind)
      macro->second = Outline::kOpaque;
    for (const Token& token : body) out_.macro_words.insert(token.text);
    return true;
  }

  bool read_code(const Token& token) {
    size_t at = out_.code.size();
    out_.code.push_back(token);
    out_.partners.push_back(at);
    branch_of_.push_back(branches_.empty() ? 0 : branches_.back());
    if (is_opening(token)) open_.push_back(at);
    if (!is_closing(token)) return token != "_Pragma";
    if (open_.empty() || branch_of_[open_.back()] != branch_of_[at]) return false;
    std::swap(out_.partners[at], out_.partners[open_.back()]);
    open_.pop_back();
    return true;
  }

  bool find_items() {
    Tokens code = out_.code;
    Outline::Item item;
    for (size_t at = 0; at < code.size(); ++at) {
      auto macro = out_.macros.find(code[at].text);
      if (macro != out_.macros.end() && macro->second == Outline::kOpaque) return false;
      if (code[at] == "(") note_functions(at);
      if (code[at] == "(" && token_at(code, at - 1) != "__attribute__") item.name = at - 1;
      bool is_body = code[at] == "{" && item.name > item.first && item.name < at &&
                     out_.partners[item.name + 1] == at - 1;
      if (is_body) item.body = at;
      at = out_.partners[at];
      if (!is_body && code[at] != ";") continue;
      item.end = at + 1;
      item.is_conditional = std::any_of(&branch_of_[item.first], &branch_of_[at] + 1,
                                        [](size_t branch) { return branch != 0; });
      out_.items.push_back(std::exchange(item, {.first = at + 1}));
    }
    return item.first == code.size();
  }

  // A function's name stands before parentheses, or in some that others follow.
  void note_functions(size_t open) {
    size_t end = token_at(out_.code, out_.partners[open] + 1) == "(" ? out_.partners[open] : open;
    for (size_t at = open - std::min<size_t>(open, 1); at < end; ++at)
      ++out_.function_mentions[out_.code[at].text];
  }

  Outline& out_;
  std::vector<size_t> open_, branches_, branch_of_;
  size_t last_branch_ = 0;
};

bool is_storage_word(std::string_view word) { return is_one_of(word, "static extern ##"); }

bool holds_no_variable(const Outline& outline, const Outline::Item& item) {
  Tokens tokens = Tokens(outline.code).first(item.end).subspan(item.is_function() ? item.body : item.first);
  auto has = [&](std::string_view words) {
    return std::ranges::any_of(tokens, [&](const Token& token) { return is_one_of(token.text, words); });
  };
  if (item.is_function()) return !has("static extern");
  if (item.is_conditional) return false;
  Tokens head = tokens.first(std::ranges::find(tokens, "=", &Token::text) - tokens.begin());
  bool is_constant = std::ranges::any_of(
      head, [](const Token& token) { return is_one_of(token.text, "constant __constant sampler_t"); });
  return tokens.size() == 1 || tokens[0] == "typedef" || (is_constant && !has("*")) ||
         (is_one_of(tokens[0].text, "struct union enum") && token_at(tokens, 2) == "{" &&
          outline.partners[item.first + 2] + 2 == item.end);
}

}  // namespace

Outline::Outline(std::string_view source) {
  std::vector<Token> tokens = tokenize(source);
  if (!has_plain_spelling(source, tokens) || !Outliner(*this).read(tokens)) items.clear();
}

bool declares_no_variables(const Outline& outline) {
  return !outline.items.empty() && std::ranges::none_of(outline.macro_words, is_storage_word) &&
         std::ranges::all_of(outline.items,
                             [&](const Outline::Item& item) { return holds_no_variable(outline, item); });
}

}  // namespace gocl
