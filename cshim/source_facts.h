// What can be proved about a kernel from its text. Each fact opens a fast path, so each is false unless
// certain: any macro, directive or trick that could hide something makes it so.
#pragma once

#include <map>

#include "source_tokens.h"

namespace gocl {

// Saved programs hold these bits, so their values are fixed.
enum KernelFact : uint32_t {
  kIgnoresGroups = 1,  // cannot tell how its work-items are grouped, or split between launches
  kLoopFree = 2,       // each work-item touches each parameter only a few times
  kKeepsConst = 4,     // casts no pointer to a writable one
};

enum ParamFact : uint32_t {
  kOnlyIndexed = 1,  // appears only as name[...], and no element's address is taken
  kOnlyRead = 2,     // and no element is assigned
  kFilled = 4,       // or else: each work-item assigns name[get_global_id(0)], and that is its one use
};

struct Facts {
  uint32_t kernel = 0;
  std::vector<uint32_t> params;
};

class SourceFacts {
 public:
  // The source has its includes and defines written out.
  explicit SourceFacts(std::string_view source);
  SourceFacts(const SourceFacts&) = delete;
  SourceFacts& operator=(const SourceFacts&) = delete;

  Facts of_kernel(std::string_view name, const std::vector<std::string_view>& params) const;

 private:
  struct Definition {
    size_t name, body, end;  // the indices of its name and its braces
  };

  void scan_macro(Tokens macro);
  void find_definitions();
  bool is_plain(Tokens tokens) const;

  std::string text_;
  std::vector<Token> tokens_;
  bool readable_ = true;
  bool keeps_const_ = true;
  std::map<std::string_view, bool> macros_;  // and whether each is a mere constant or type
  std::map<std::string_view, Definition> kernels_;
  bool shared_code_sees_groups_ = false;
};

}  // namespace gocl
