// How much private memory a source's arrays might take, for drivers that do not say. It errs upwards: too
// much costs only a smaller work-group.
#pragma once

#include "base/text.h"

namespace gocl {

class PrivateArrays {
 public:
  explicit PrivateArrays(std::string_view source);

  // In bytes for each work-item. An array whose length is no plain number counts as more than any stack.
  uint64_t bound_for(std::string_view kernel) const;

 private:
  uint64_t shared_ = 0;                       // in the macros and functions that any kernel might use
  std::map<std::string_view, uint64_t> own_;  // in each kernel that nothing calls
};

}  // namespace gocl
