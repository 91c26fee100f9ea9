#pragma once

#include "base/text.h"

namespace gocl {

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

}  // namespace gocl
