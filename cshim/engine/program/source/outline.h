#pragma once

#include "program/source/tokens.h"

namespace gocl {

// A source's top-level declarations, for a source so simple that every compiler must see the same ones.
struct Outline {
  enum MacroKind { kConstant, kType, kOpaque };

  // Tokens [first, end) of the code. A function's body starts at `body`, and its parameters at `name` + 1.
  struct Item {
    bool is_function() const { return body != 0; }

    size_t first = 0, end = 0, name = 0, body = 0;
    bool is_conditional = false;  // some of it is inside an #if
    bool may_keep_value = false;  // from one launch to the next
  };

  // It has no items if the source has an odd spelling, an include or another directive that is not on the
  // list, brackets that a condition or a macro might pair differently, or a macro that might declare
  // something.
  explicit Outline(std::string_view source);

  std::vector<Token> code;       // without the directives
  std::vector<size_t> partners;  // of each bracket
  std::vector<Item> items;
  std::map<std::string_view, MacroKind> macros;
  std::map<std::string_view, int> function_mentions;  // outside all braces
  bool may_have_variables = false;                    // false only if it is sure that nothing keeps a value
};

}  // namespace gocl
