// OpenCL C's types, as trees of gocl_type.
#pragma once

#include <forward_list>

#include "base/error.h"

namespace gocl {

inline constexpr uint32_t kScalarCount = GOCL_DOUBLE + 1;
inline constexpr uint32_t kLaneCounts[] = {1, 2, 3, 4, 8, 16};
inline constexpr uint8_t kScalarSizes[kScalarCount] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};

inline bool is_number(const gocl_type& type) { return type.scalar != GOCL_OPAQUE; }
inline bool is_void(const gocl_type& type) { return type.size == 0; }
inline bool is_integer(uint32_t scalar) { return scalar >= GOCL_CHAR && scalar <= GOCL_ULONG; }
inline bool is_signed(uint32_t scalar) { return is_integer(scalar) && scalar % 2 == 1; }
inline const char* name_of(const gocl_type& type) { return type.name != nullptr ? type.name : "struct"; }
inline auto fields_of(const gocl_type& type) { return std::span(type.fields, type.field_count); }

// Null if OpenCL has no such type.
const gocl_type* number_type(uint32_t scalar, uint32_t lanes);
// A number, a vector or void by its name; else null.
const gocl_type* builtin_type(std::string_view name);

// Whether it is a keyword of OpenCL C, or the name of a number.
bool is_reserved(std::string_view name);
// Whether it stands for a type that the compiler could not describe. Only bytes can be passed for one.
inline bool is_unknown(const gocl_type& type) {
  return is_void(type) && name_of(type) != std::string_view("void");
}

// Refuses a caller's type that contradicts itself.
void validate_type(const gocl_type* type, int depth = 0);

// Owns types and their names. Nothing in it moves.
class TypeStore {
 public:
  const char* keep(std::string_view text) { return texts_.emplace_front(text).c_str(); }
  const gocl_type* add(gocl_type type, std::vector<gocl_field> fields) {
    type.field_count = fields.size();
    type.fields = fields_.emplace_front(std::move(fields)).data();
    return &types_.emplace_front(type);
  }
  const gocl_type* add_unknown(std::string_view name) {
    return add({keep(name), GOCL_OPAQUE, 1, 0, 1, nullptr, 0}, {});
  }
  const gocl_type* copy(const gocl_type& type);

 private:
  std::forward_list<std::string> texts_;
  std::forward_list<std::vector<gocl_field>> fields_;
  std::forward_list<gocl_type> types_;
};

}  // namespace gocl
