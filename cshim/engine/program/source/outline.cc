#include "program/source/facts.h"

namespace gocl {
namespace {

Outline::MacroKind kind_of(Tokens body) {
  if (body.size() == 1 && builtin_type(body[0].text) != nullptr) return Outline::kType;
  auto is_value = [](const Token& token) {
    return token.kind == Token::kNumber || token.text.starts_with("CLK_");
  };
  auto is_allowed = [&](const Token& token) { return is_value(token) || token.is("( ) + - * / | << >>"); };
  bool is_constant = std::ranges::all_of(body, is_allowed) && std::ranges::any_of(body, is_value) &&
                     (is_value(body.back()) || body.back() == ")");
  return is_constant ? Outline::kConstant : Outline::kOpaque;
}

class Outliner {
 public:
  explicit Outliner(Outline& outline) : out_(outline) {}

  bool read(Tokens tokens) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (!tokens[i].in_directive && !read_code(tokens[i])) return false;
      if (tokens[i].starts_directive && !read_directive(tokens.subspan(i, directive_end(tokens, i) - i)))
        return false;
    }
    return open_.empty() && branches_.empty() && find_items();
  }

 private:
  bool read_directive(Tokens directive) {
    const Token& name = token_at(directive, 1);
    const Token& topic = token_at(directive, 2);
    if (name.is("define undef")) return directive.size() > 2 && read_macro(directive);
    if (name.is("elif else endif")) {
      if (branches_.empty()) return false;
      branches_.pop_back();
    }
    if (name.is("if ifdef ifndef elif else")) branches_.push_back(++last_branch_);
    if (name != "pragma") return name.is("if ifdef ifndef elif else endif line error warning");
    return topic.is("OPENCL unroll nounroll") ||
           (topic.is("clang GCC") && token_at(directive, 3) == "diagnostic");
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
    Outline::MacroKind& known = out_.macros.try_emplace(name, kind).first->second;
    if (known != kind) known = Outline::kOpaque;
    if (has_any(body, "static extern ##")) out_.may_have_variables = true;
    return true;
  }

  bool read_code(const Token& token) {
    size_t at = out_.code.size();
    out_.code.push_back(token);
    out_.partners.push_back(at);
    branch_of_.push_back(branches_.empty() ? 0 : branches_.back());
    if (token.opens()) open_.push_back(at);
    if (!token.closes()) return token != "_Pragma";
    if (open_.empty() || branch_of_[open_.back()] != branch_of_[at]) return false;
    std::swap(out_.partners[at], out_.partners[open_.back()]);
    open_.pop_back();
    return true;
  }

  bool find_items() {
    Tokens code = out_.code;
    Outline::Item item;
    bool in_value = false;  // where (T){...} is no function
    for (size_t at = 0; at < code.size(); ++at) {
      auto macro = out_.macros.find(code[at].text);
      if (macro != out_.macros.end() && macro->second == Outline::kOpaque) return false;
      in_value = code[at] == "=" || (in_value && code[at] != ";");
      if (code[at] == "(") note_functions(at);
      if (code[at] == "(" && !token_at(code, at - 1).is("__attribute__ __attribute")) item.name = at - 1;
      bool is_body = code[at] == "{" && !in_value && item.name > item.first && item.name < at &&
                     out_.partners[item.name + 1] == at - 1;
      if (is_body) item.body = at;
      at = out_.partners[at];
      if (!is_body && code[at] != ";") continue;
      item.end = at + 1;
      item.is_conditional = *std::max_element(&branch_of_[item.first], &branch_of_[at] + 1) != 0;
      item.may_keep_value = may_keep_value(item);
      if (item.may_keep_value) out_.may_have_variables = true;
      out_.items.push_back(std::exchange(item, {.first = at + 1}));
    }
    return item.first == code.size();
  }

  bool may_keep_value(const Outline::Item& item) const {
    Tokens tokens = Tokens(out_.code).first(item.end).subspan(item.is_function() ? item.body : item.first);
    if (item.is_function()) return has_any(tokens, "static extern");
    Tokens head = tokens.first(find_any(tokens, 0, "="));
    bool is_constant =
        has_any(head, "constant __constant sampler_t") && !has_any(tokens, "* global __global");
    bool is_type =
        tokens[0] == "typedef" || (tokens[0].is("struct union enum") && token_at(tokens, 2) == "{" &&
                                   out_.partners[item.first + 2] + 2 == item.end);
    return item.is_conditional || (tokens.size() != 1 && !is_constant && !is_type);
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

}  // namespace

Outline::Outline(std::string_view source) {
  std::vector<Token> tokens = tokenize(source);
  if (has_plain_spelling(source, tokens) && Outliner(*this).read(tokens)) return;
  items.clear();
  may_have_variables = true;
}

}  // namespace gocl
