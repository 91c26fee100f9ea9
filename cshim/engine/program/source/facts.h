// What can be proved about a kernel from its text. A fact only chooses between paths that give the same
// bytes. Nothing is proved unless every word of the kernel, and of what it calls, is one of words.cc
// or was declared with them.
#pragma once

#include "base/type.h"
#include "program/source/tokens.h"

namespace gocl {

// Saved programs hold these bits, so their values are fixed.
enum KernelFact : uint32_t {
  kIgnoresGroups = 1,  // cannot tell how its work-items are grouped, or split between launches
  kLoopFree = 2,       // each work-item touches each parameter only a few times
  kSilent = 4,         // prints nothing
};

enum ParamFact : uint32_t {
  kOnlyIndexed = 1,  // appears only as name[...], and no element's address is taken
  kOnlyRead = 2,     // no element is assigned, nor can be through another pointer
};

struct Facts {
  uint32_t kernel = 0;
  std::map<std::string_view, uint32_t> params;  // by name
};

// For each function that is understood, by name. The names lie in the source. It takes linear time.
std::map<std::string_view, Facts> prove_facts(std::string_view source);

// Gives each kernel a bound in bytes on a work-item's private arrays, for drivers that do not say. It errs
// upwards, as too much costs only a smaller work-group: what it cannot size counts as more than any stack.
void bound_private_arrays(std::string_view source, std::map<std::string_view, uint64_t>& kernels);

// A source's top-level declarations, for a source so simple that every compiler must see the same ones.
// The words of OpenCL C that facts may be proved about. Any other proves nothing.
enum class Word {
  kUnknown,
  kType,
  kQualifier,
  kKeyword,
  kLoop,
  kConstant,
  kAttribute,
  kFunction,       // always returns, and changes only what its arguments point to
  kGroupFunction,  // the same, but its result or effect depends on how work-items are grouped
  kLocal,
};

Word classify_word(std::string_view word);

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
