#include "program/source/structs.h"

namespace gocl {
namespace {

constexpr int kMaxNesting = 32;

// The index of the next `stop` outside brackets and directives, or the list's size.
size_t next_outside(Tokens tokens, size_t at, std::string_view stop) {
  for (; at < tokens.size(); ++at) {
    if (tokens[at].in_directive) continue;
    if (tokens[at] == stop) return at;
    if (is_one_of(tokens[at].text, "( [ {")) at = closing_bracket(tokens, at);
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
      declared.pointer = true;
    } else if (token.kind != Token::kIdentifier || token.in_directive) {
      return false;
    } else if (!is_one_of(token.text, "const volatile restrict") && declared.array_dims == 0) {
      if (!declared.name.empty() && !contains(declared.type, " ")) declared.type = declared.name;
      declared.name = token.text;
    }
  }
  return true;
}

}  // namespace

Declarations::Declarations(std::string_view source) {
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
      for (const Declared& name : names) typedefs_.try_emplace(name.name, name);
    } else if (tokens[i] == "{" || tokens[i] == "(") {
      i = closing_bracket(tokens, i);
    }
  }
}

bool Declarations::parse(Tokens declaration, std::vector<Declared>& out, int depth) {
  std::string type;
  size_t at = 0;
  while (is_one_of(token_at(declaration, at).text,
                   "const volatile global __global constant __constant local __local"))
    ++at;
  if (std::string_view keyword = token_at(declaration, at).text; is_one_of(keyword, "struct union enum")) {
    bool tagged = token_at(declaration, ++at).kind == Token::kIdentifier;
    type = tagged ? cat({keyword, " ", declaration[at++].text}) : cat({keyword, " #", ++untagged_});
    if (token_at(declaration, at) == "{") {
      size_t end = closing_bracket(declaration, at);
      if (end == declaration.size() || depth > kMaxNesting) return false;
      if (keyword == "struct") parse_members(declaration.subspan(at + 1, end - at - 1), type, depth + 1);
      at = end + 1;
    }
  }
  while (at < declaration.size()) {
    size_t end = next_outside(declaration, at, ",");
    Declared declared{"", type};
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
  bool understood = true;
  for (size_t at = 0; at < body.size() && understood;) {
    if (body[at].starts_directive) {
      size_t end = directive_end(body, at);
      if (is_one_of(token_at(body, at + 1).text, "if ifdef ifndef elif else endif")) {
        members.push_back({std::string(text_between(body[at], body[end - 1])), ""});
      }
      at = end;
      continue;
    }
    size_t end = next_outside(body, at, ";");
    size_t before = members.size();
    // A member with no name, such as an anonymous union, would leave a gap that looks like padding.
    understood = parse(body.subspan(at, end - at), members, depth) && (members.size() > before || end == at);
    at = end + 1;
  }
  if (!understood) members.clear();
  structs_.try_emplace(type, std::move(members));
}

Declared Declarations::resolve(Declared declared) const {
  for (int i = 0; i < kMaxNesting && !declared.pointer; ++i) {
    auto found = typedefs_.find(declared.type);
    if (found == typedefs_.end()) break;
    declared.type = found->second.type;
    declared.array_dims += found->second.array_dims;
    declared.pointer = found->second.pointer;
  }
  return declared;
}

const std::vector<Declared>* Declarations::members(const std::string& type) const {
  auto found = structs_.find(type);
  if (found == structs_.end()) found = structs_.find("struct " + type);  // as C++ may name it
  return found == structs_.end() || found->second.empty() ? nullptr : &found->second;
}

}  // namespace gocl
