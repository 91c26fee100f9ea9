// The names in a source's typedefs and structs. The compiler says which of them it came to, and their layout.
#pragma once

#include "program/source/tokens.h"

namespace gocl {

// A typedef or a struct's member.
struct Declared {
  std::string name;
  std::string type;  // a typedef's name, "struct tag", or a made-up key for a struct with no tag
  uint32_t array_dims = 0;
  int pointers = 0;
  std::string condition = "1";  // for an #if after the marked source: whether the compiler saw this
};

class Declarations {
 public:
  explicit Declarations(std::string_view source) : copied_(source.data()) {
    const std::vector<Token> tokens = without_attributes(tokenize(source));
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].in_directive) continue;
      bool is_typedef = tokens[i] == "typedef";
      if (is_typedef || (tokens[i] == "struct" && token_at(tokens, i + 2) == "{")) {
        size_t start = is_typedef ? i + 1 : i;
        i = next_outside(tokens, start, ";");
        std::vector<Declared> names;
        if (!parse(Tokens(tokens).subspan(start, i - start), names, 0) || !is_typedef) continue;
        for (const Declared& name : names) typedefs_.emplace(name.name, name);
      } else if (tokens[i] == "{" || tokens[i] == "(") {
        i = closing_bracket(tokens, i);
      }
    }
    marked_.append(copied_, source.data() + source.size());
  }

  // The source, with a macro defined at each declaration.
  const std::string& marked_source() const { return marked_; }

  // What typedefs might make of it, up to a pointer. The first whose condition holds is the one.
  std::vector<Declared> resolve(const Declared& declared) const {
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

  // Those of each definition of the struct in which every member was understood.
  std::span<const Declared> members(const std::string& type) const {
    auto found = structs_.find(type);
    // C++ may name a struct by its tag alone.
    if (found == structs_.end() && !typedefs_.contains(type)) found = structs_.find("struct " + type);
    return found == structs_.end() ? std::span<const Declared>() : found->second;
  }

 private:
  static constexpr int kMaxNesting = 32;
  static constexpr size_t kMaxMeanings = 64;
  static constexpr std::string_view kQualifiers =
      "const volatile global __global constant __constant local __local";

  // The index of the next `stop` outside brackets and directives, or the list's size.
  static size_t next_outside(Tokens tokens, size_t at, std::string_view stop) {
    for (; at < tokens.size(); ++at) {
      if (tokens[at].in_directive) continue;
      if (tokens[at] == stop) return at;
      if (tokens[at].opens()) at = closing_bracket(tokens, at);
    }
    return tokens.size();
  }

  static std::vector<Token> without_attributes(const std::vector<Token>& tokens) {
    std::vector<Token> kept;
    for (size_t i = 0; i < tokens.size(); ++i) {
      bool is_attribute = !tokens[i].in_directive && tokens[i] == "__attribute__";
      if (is_attribute) i = closing_bracket(tokens, i + 1);
      if (!is_attribute) kept.push_back(tokens[i]);
    }
    return kept;
  }

  // Reads `words * name[..][..]`. The last word before the name is the type, unless it has one already.
  static bool parse_declarator(Tokens tokens, bool is_member, Declared& declared) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token == "[") {
        ++declared.array_dims;
        i = closing_bracket(tokens, i);
      } else if (token == "*") {
        ++declared.pointers;
      } else if (is_member && token == "(" && token_at(tokens, i + 1) == "*") {
        // In `(*name)[4]`, what follows the bracket is only pointed to.
        tokens = tokens.first(closing_bracket(tokens, i));
      } else if (token.kind != Token::kIdentifier || token.in_directive) {
        return false;
      } else if (!token.is("const volatile restrict") && declared.array_dims == 0) {
        if (!declared.name.empty() && !declared.type.contains(" ")) declared.type = declared.name;
        declared.name = token.text;
      }
    }
    return true;
  }

  // Reads one declaration, up to its ';'. False if it is beyond this parser.
  bool parse(Tokens declaration, std::vector<Declared>& out, int depth) {
    if (declaration.empty()) return true;
    marked_.append(std::exchange(copied_, declaration[0].text.data()), declaration[0].text.data());
    std::string mark = cat({"GOCL_SEEN_", marked_.size()});
    append(marked_, {"\n#define ", mark, "\n"});
    std::string type;
    size_t at = 0;
    while (token_at(declaration, at).is(kQualifiers)) ++at;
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
      if (!parse_declarator(declaration.subspan(at, end - at), depth > 0, declared) ||
          declared.type.empty() || declared.name.empty())
        return false;
      type = declared.type;
      out.push_back(std::move(declared));
      at = end + 1;
    }
    return true;
  }

  void parse_members(Tokens body, const std::string& type, int depth) {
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

  std::string marked_;
  const char* copied_;  // how far the source is in marked_
  std::multimap<std::string, Declared> typedefs_;
  std::map<std::string, std::vector<Declared>> structs_;
};

}  // namespace gocl
