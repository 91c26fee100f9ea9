//go:build ignore

#include "source_facts.h"

#include <algorithm>

#include "source_usage.h"
#include "type.h"

namespace gocl {
namespace {

// Compilers' intrinsics and drivers' internals, which can do anything.
bool is_magic(std::string_view name) {
  if (name == "asm" || name == "_Generic" || name.starts_with("_Z")) return true;
  size_t letter = name.find_first_not_of('_');
  if (letter == 0 || letter == name.npos || name[letter] < 'a') return false;
  return !is_one_of(name.substr(letter),
                    "kernel global constant private local read_only write_only read_write "
                    "attribute__ restrict restrict__ const inline inline__");
}

bool sees_groups(const Token& token) {
  if (token.kind != Token::kIdentifier) return false;
  std::string_view name = token.text;
  for (std::string_view part : {"group", "get_local", "get_enqueued", "barrier", "enqueue_", "pipe"}) {
    if (contains(name, part)) return true;
  }
  return is_magic(name) ||
         is_one_of(name, "local __local get_global_size get_global_offset get_global_linear_id");
}

bool any_sees_groups(Tokens tokens) { return std::any_of(tokens.begin(), tokens.end(), sees_groups); }

// Whether the `global` at `at` belongs to a cast or a typedef of a pointer to writable memory.
bool drops_const(Tokens tokens, size_t at) {
  size_t first = at;
  size_t last = at;
  while (token_at(tokens, first - 1).kind == Token::kIdentifier) --first;
  while (token_at(tokens, last).kind == Token::kIdentifier) ++last;
  Tokens words = tokens.subspan(first, last - first);
  auto has = [&](std::string_view word) {
    return std::find(words.begin(), words.end(), word) != words.end();
  };
  if (has("const") || has("__const")) return false;
  if (has("typedef") || has("define")) return true;
  while (is_one_of(token_at(tokens, last).text, "* const restrict volatile")) ++last;
  return token_at(tokens, last) == ")" || token_at(tokens, last) == "(";
}

bool is_balanced(Tokens tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    depth += is_one_of(token.text, "( [ {") ? 1 : is_one_of(token.text, ") ] }") ? -1 : 0;
    if (depth < 0) return false;
  }
  return depth == 0;
}

}  // namespace

SourceFacts::SourceFacts(std::string_view source)
    : text_(join_spliced_lines(source)), tokens_(tokenize(text_)) {
  for (size_t at = text_.find("??"); at != text_.npos && readable_; at = text_.find("??", at + 1)) {
    readable_ = text_.find_first_of("=/'()!<>-", at + 2) != at + 2;  // a trigraph
  }
  for (size_t i = 0; i < tokens_.size(); ++i) {
    const Token& token = tokens_[i];
    if (token.kind == Token::kPunctuator && is_one_of(token.text, "## <: :> <% %> %: \\")) readable_ = false;
    if ((token == "global" || token == "__global") && drops_const(tokens_, i)) keeps_const_ = false;
    if (!token.starts_directive) continue;
    Tokens directive = Tokens(tokens_).subspan(i, directive_end(tokens_, i) - i);
    std::string_view name = token_at(directive, 1).text;
    if (name.starts_with("include") || name == "import" || name == "embed") readable_ = false;
    if (name == "define" && directive.size() > 2) scan_macro(directive.subspan(2));
  }
  if (readable_) find_definitions();
}

void SourceFacts::scan_macro(Tokens macro) {
  Tokens body = macro.subspan(1);
  if (!is_balanced(body)) readable_ = false;
  bool takes_arguments =
      !body.empty() && body[0] == "(" && body[0].text.data() == macro[0].text.data() + macro[0].text.size();
  auto is_inert = [](const Token& token) {
    return token.kind == Token::kNumber || is_one_of(token.text, "( ) + - * / | << >>") ||
           token.text.starts_with("CLK_") || builtin_type(token.text) != nullptr;
  };
  bool inert = !body.empty() && !takes_arguments && std::all_of(body.begin(), body.end(), is_inert);
  // Other macros are judged on the belief that these names mean what they usually do.
  if (builtin_type(macro[0].text) != nullptr || macro[0].text.starts_with("CLK_")) readable_ = false;
  auto [entry, is_new] = macros_.try_emplace(macro[0].text, true);
  entry->second = entry->second && inert;
}

// Finds the kernels that are written `kernel ... name(...) {...}`, with no condition inside, and whose
// name appears nowhere else. All other code counts as shared by every kernel.
void SourceFacts::find_definitions() {
  Tokens tokens = tokens_;
  std::map<std::string_view, int> mentions;
  for (const Token& token : tokens) {
    if (token.kind == Token::kIdentifier) ++mentions[token.text];
  }
  size_t shared_from = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].in_directive || (tokens[i] != "kernel" && tokens[i] != "__kernel")) continue;
    size_t name = i + 1;
    while (token_at(tokens, name) == "void" || token_at(tokens, name) == "__attribute__") {
      name = tokens[name] == "void" ? name + 1 : closing_bracket(tokens, name + 1) + 1;
    }
    if (token_at(tokens, name + 1) != "(") {
      i = name - 1;
      continue;
    }
    size_t body = closing_bracket(tokens, name + 1) + 1;
    size_t end = token_at(tokens, body) == "{" ? closing_bracket(tokens, body) : tokens.size();
    i = token_at(tokens, body) == "{" ? end : body;
    if (end == tokens.size() || mentions[tokens[name].text] != 1) continue;
    bool has_directive = false;
    for (size_t at = name; at < end; ++at) {
      has_directive |= tokens[at].starts_directive && !is_one_of(tokens[at + 1].text, "pragma line");
    }
    if (has_directive) continue;
    kernels_[tokens[name].text] = {name, body, end};
    shared_code_sees_groups_ |= any_sees_groups(tokens.subspan(shared_from, name - shared_from));
    shared_from = end;
  }
  shared_code_sees_groups_ |= any_sees_groups(tokens.subspan(shared_from));
}

// Whether the compiler sees these very tokens, give or take constants.
bool SourceFacts::is_plain(Tokens tokens) const {
  return std::none_of(tokens.begin(), tokens.end(), [&](const Token& token) {
    if (token.kind != Token::kIdentifier) return false;
    auto macro = macros_.find(token.text);
    return is_magic(token.text) || (macro != macros_.end() && !macro->second);
  });
}

Facts SourceFacts::of_kernel(std::string_view name, const std::vector<std::string_view>& params) const {
  Facts facts{keeps_const_ ? uint32_t{kKeepsConst} : 0, std::vector<uint32_t>(params.size())};
  if (!readable_) return facts;
  auto found = kernels_.find(name);
  if (found == kernels_.end()) {
    // It lies in the shared code, and may call any kernel but those that are mentioned only once.
    if (!shared_code_sees_groups_) facts.kernel |= kIgnoresGroups;
    return facts;
  }
  auto [start, body, end] = found->second;
  Tokens whole = Tokens(tokens_).subspan(start + 1, end - start);
  if (!shared_code_sees_groups_ && !any_sees_groups(whole)) facts.kernel |= kIgnoresGroups;
  if (!is_plain(whole)) return facts;
  std::vector<Token> code;
  std::copy_if(&tokens_[body], &tokens_[end] + 1, std::back_inserter(code),
               [](const Token& token) { return !token.in_directive; });
  if (std::none_of(code.begin(), code.end(),
                   [](const Token& token) { return is_one_of(token.text, "for while do goto"); })) {
    facts.kernel |= kLoopFree;
  }
  for (size_t i = 0; i < params.size(); ++i) {
    Usage usage = usage_of(code, params[i]);
    // A name that the definition lacks came from one of the driver's macros.
    if (!usage.only_indexed || std::find(whole.begin(), whole.end(), params[i]) == whole.end()) continue;
    facts.params[i] = kOnlyIndexed;
    if (!usage.assigned) facts.params[i] |= kOnlyRead;
    if (!macros_.contains("get_global_id") && is_filled(code, params[i])) facts.params[i] |= kFilled;
  }
  return facts;
}

}  // namespace gocl
