// Comparing a caller's struct with a kernel's, and writing one as the other.
#pragma once

#include "base/type.h"

namespace gocl {

// Empty if `given` holds the same numbers at the same offsets as `wanted`; else the first difference,
// by the field's name.
std::string layout_difference(const gocl_type& wanted, const gocl_type& given);

// Whether some number or vector in it may lie off its alignment.
bool is_packed(const gocl_type& type);
// Whether it is nothing but unsigned bytes.
bool is_bytes(const gocl_type& type);
inline bool is_array(const gocl_type& type) { return type.field_count == 1 && *type.fields[0].name == '\0'; }

// The end of the number, or of the bytes that nothing more is known about, that holds the byte at `offset`.
uint64_t end_of_number(const gocl_type& type, uint64_t offset);

// Equal for types of one layout and the same field names.
uint64_t layout_hash(const gocl_type& type);

// OpenCL C that defines `name` with exactly the layout of `type`.
std::string write_typedef(const gocl_type& type, std::string_view name);

}  // namespace gocl
