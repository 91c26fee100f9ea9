#include "program/source/structs.h"

namespace gocl {
namespace {

constexpr int kMaxNesting = 32;
constexpr size_t kMaxMeanings = 64;

// The index of the next `stop` outside brackets and directives, or the list's size.
size_t next_outside(Tokens tokens, size_t at, std::string_view stop) {
  for (; at < tokens.size(); ++at) {
    if (tokens[at].in_directive) continue;
    if (tokens[at] == stop) return at;
    if (tokens[at].opens()) at = closing_bracket(tokens, at);
  }
  return tokens.size();
}

std::vector<Token> without_attributes(const std::vector<Token>& tokens) {
  std::vector<Token> kept;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].in_directive && tokens[i] == "__attribute__") {
      i = closing_bracket(tokens, i + 1);
    } else {
      kept.push_back(tokens[i]);
    }
  }
  return kept;
}

// Reads `words * name[..][..]`. The last word before the name is the type, unless it has one already.
bool parse_declarator(Tokens tokens, Declared& declared) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token == "[") {
      ++declared.array_dims;
      i = closing_bracket(tokens, i);
    } else if (token == "*") {
      ++declared.pointers;
    } else if (token.kind != Token::kIdentifier || token.in_directive) {
      return false;
    } else if (!token.is("const volatile restrict") && declared.array_dims == 0) {
      if (!declared.name.empty() && !contains(declared.type, " ")) declared.type = declared.name;
      declared.name = token.text;
    }
  }
  return true;
}

}  // namespace

Declarations::Declarations(std::string_view source) : copied_(source.data()) {
  std::vector<Token> all = without_attributes(tokenize(source));
  Tokens tokens = all;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].in_directive) continue;
    bool is_typedef = tokens[i] == "typedef";
    if (is_typedef || (tokens[i] == "struct" && token_at(tokens, i + 2) == "{")) {
      size_t start = is_typedef ? i + 1 : i;
      i = next_outside(tokens, start, ";");
      std::vector<Declared> names;
      if (!parse(tokens.subspan(start, i - start), names, 0) || !is_typedef) continue;
      for (const Declared& name : names) typedefs_.emplace(name.name, name);
    } else if (tokens[i] == "{" || tokens[i] == "(") {
      i = closing_bracket(tokens, i);
    }
  }
  marked_.append(copied_, source.data() + source.size());
}

bool Declarations::parse(Tokens declaration, std::vector<Declared>& out, int depth) {
  if (declaration.empty()) return true;
  marked_.append(std::exchange(copied_, declaration[0].text.data()), declaration[0].text.data());
  std::string mark = cat({"GOCL_SEEN_", marked_.size()});
  append(marked_, {"\n#define ", mark, "\n"});
  std::string type;
  size_t at = 0;
  while (token_at(declaration, at).is("const volatile global __global constant __constant local __local"))
    ++at;
  if (std::string_view keyword = token_at(declaration, at).text; is_one_of(keyword, "struct union enum")) {
    bool tagged = token_at(declaration, ++at).kind == Token::kIdentifier;
    type = tagged ? cat({keyword, " ", declaration[at++].text}) : cat({keyword, " #", mark});
    if (token_at(declaration, at) == "{") {
      size_t end = closing_bracket(declaration, at);
      if (end == declaration.size() || depth > kMaxNesting) return false;
      if (keyword == "struct") parse_members(declaration.subspan(at + 1, end - at - 1), type, depth + 1);
      at = end + 1;
    }
  }
  while (at < declaration.size()) {
    size_t end = next_outside(declaration, at, ",");
    Declared declared{"", type, 0, 0, "defined " + mark};
    if (!parse_declarator(declaration.subspan(at, end - at), declared) || declared.type.empty() ||
        declared.name.empty())
      return false;
    type = declared.type;
    out.push_back(std::move(declared));
    at = end + 1;
  }
  return true;
}

void Declarations::parse_members(Tokens body, const std::string& type, int depth) {
  std::vector<Declared> members;
  for (size_t at = 0; at < body.size(); ++at) {
    if (body[at].starts_directive && token_at(body, at + 1) == "include") return;
    if (body[at].in_directive || body[at] == ";") continue;
    size_t end = next_outside(body, at, ";"), before = members.size();
    // A member with no name, such as an anonymous union, would leave a gap that looks like padding.
    if (!parse(body.subspan(at, end - at), members, depth) || members.size() == before) return;
    at = end;
  }
  std::ranges::move(members, std::back_inserter(structs_[type]));
}

std::vector<Declared> Declarations::resolve(const Declared& declared) const {
  std::vector<Declared> meanings{declared};
  for (size_t i = 0; i < meanings.size(); ++i) {
    const Declared from = meanings[i];
    auto [each, end] = typedefs_.equal_range(from.type);
    for (; each != end && from.pointers <= 0 && meanings.size() < kMaxMeanings; ++each) {
      const Declared& to = each->second;
      meanings.push_back({from.name, to.type, from.array_dims + to.array_dims, from.pointers + to.pointers,
                          cat({from.condition, " && ", to.condition})});
    }
  }
  return {meanings.rbegin(), meanings.rend()};
}

std::span<const Declared> Declarations::members(const std::string& type) const {
  auto found = structs_.find(type);
  // C++ may name a struct by its tag alone.
  if (found == structs_.end() && !typedefs_.contains(type)) found = structs_.find("struct " + type);
  return found == structs_.end() ? std::span<const Declared>() : found->second;
}

}  // namespace gocl
