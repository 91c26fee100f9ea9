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
  explicit Declarations(std::string_view source);

  // The source, with a macro defined at each declaration.
  const std::string& marked_source() const { return marked_; }
  // What typedefs might make of it, up to a pointer. The first whose condition holds is the one.
  std::vector<Declared> resolve(const Declared& declared) const;
  // Those of each definition of the struct in which every member was understood.
  std::span<const Declared> members(const std::string& type) const;

 private:
  // Reads one declaration, up to its ';'. False if it is beyond this parser.
  bool parse(Tokens declaration, std::vector<Declared>& out, int depth);
  void parse_members(Tokens body, const std::string& type, int depth);

  std::string marked_;
  const char* copied_;  // how far the source is in marked_
  std::multimap<std::string, Declared> typedefs_;
  std::map<std::string, std::vector<Declared>> structs_;
};

}  // namespace gocl
