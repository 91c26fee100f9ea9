// What can be proved about a kernel from its text. A fact only chooses between paths that give the same
// bytes, or refuses a call that OpenCL leaves undefined. Nothing is proved unless every word of the kernel,
// and of what it calls, is one of words.cc or was declared with them.
#pragma once

#include "base/type.h"
#include "program/source/outline.h"
#include "program/source/words.h"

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
  // Of an image: all the kinds of function that may read or write it. With none, nothing is known.
  kUsedAsFloat = 4,
  kUsedAsInt = 8,
  kUsedAsUint = 16,
  kUsedAsAny = kUsedAsFloat | kUsedAsInt | kUsedAsUint,
};

struct Facts {
  uint32_t kernel = 0;
  std::map<std::string_view, uint32_t> params;  // by name
  std::map<size_t, uint32_t> images{};          // their kUsedAs bits, by position
};

// For each function that is understood, by name. The names lie in the source. It takes linear time.
std::map<std::string_view, Facts> prove_facts(std::string_view source);

// Gives each kernel a bound in bytes on a work-item's private arrays, for drivers that do not say. It errs
// upwards, as too much costs only a smaller work-group: what it cannot size counts as more than any stack.
void bound_private_arrays(std::string_view source, std::map<std::string_view, uint64_t>& kernels);

}  // namespace gocl
