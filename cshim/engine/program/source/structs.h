// The names in a source's typedefs and structs. Their sizes and offsets come from the compiler.
#pragma once

#include "program/source/tokens.h"

namespace gocl {

// A typedef or a struct's member.
struct Declared {
  std::string name;  // or, with no type, a condition such as "#ifdef X" between members
  std::string type;  // a typedef's name, "struct tag", or a made-up key for a struct with no tag
  uint32_t array_dims = 0;
  bool pointer = false;
};

class Declarations {
 public:
  explicit Declarations(std::string_view source);

  // Follows typedefs to a type that is none, adding up their array dimensions.
  Declared resolve(Declared declared) const;
  // Null unless the type is a struct whose every member was understood.
  const std::vector<Declared>* members(const std::string& type) const;

 private:
  // Reads one declaration, up to its ';'. False if it is beyond this parser.
  bool parse(Tokens declaration, std::vector<Declared>& out, int depth);
  void parse_members(Tokens body, const std::string& type, int depth);

  std::map<std::string, Declared> typedefs_;
  std::map<std::string, std::vector<Declared>> structs_;  // empty where not understood
  int untagged_ = 0;
};

}  // namespace gocl
