// Comparing a caller's struct with a kernel's, and writing one as the other.
#pragma once

#include "type.h"

namespace gocl {

// Empty if `given` holds the same numbers at the same offsets as `wanted`; else the first difference,
// by the field's name.
std::string layout_difference(const gocl_type& wanted, const gocl_type& given);

// Equal for types of one layout and the same field names.
uint64_t layout_hash(const gocl_type& type);

// OpenCL C that defines `name` with exactly the layout of `type`.
std::string write_typedef(const gocl_type& type, std::string_view name);

}  // namespace gocl
