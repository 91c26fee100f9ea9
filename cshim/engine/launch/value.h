// Matching callers' values and elements to kernels' types.
#pragma once

#include "program/kernel.h"

namespace gocl {

// Each returns why `given` will not do, or nothing if it will. `accepted` saves comparing structs again.

// Writes the value as `wanted` holds it.
std::string convert_value(const gocl_type& wanted, const gocl_type& given, const void* value,
                          RecentHashes& accepted, std::string& bytes);

// For `size` bytes of elements behind a pointer.
std::string match_elements(const gocl_type& wanted, const gocl_type& given, size_t size,
                           RecentHashes& accepted);

// Where the bytes of a GOCL_ARG_VALUE are.
const void* value_of(const gocl_arg& arg);

}  // namespace gocl
