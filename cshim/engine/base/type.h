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
// Whether it stands for a type that the compiler could not describe. Only bytes can be passed for one.
inline bool is_unknown(const gocl_type& type) {
  return is_void(type) && name_of(type) != std::string_view("void");
}
// An integer of SPIR-V is neither signed nor unsigned. As a struct's member it has a name such as "(u)int".
inline constexpr std::string_view kSignless = "(u)";

inline auto fields_of(const gocl_type& type) { return std::span(type.fields, type.field_count); }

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
  const gocl_type* copy(const gocl_type& type) {
    std::vector<gocl_field> fields(type.fields, type.fields + type.field_count);
    for (gocl_field& field : fields) field = {keep(field.name), field.offset, field.count, copy(*field.type)};
    return add({keep(name_of(type)), type.scalar, type.lanes, type.size, type.align, nullptr, 0},
               std::move(fields));
  }

 private:
  std::forward_list<std::string> texts_;
  std::forward_list<std::vector<gocl_field>> fields_;
  std::forward_list<gocl_type> types_;
};

// Every number and vector, and void.
struct NumberTable {
  NumberTable() {
    auto names = split("void char uchar short ushort int uint long ulong half float double", ' ');
    for (uint32_t scalar = GOCL_CHAR; scalar < kScalarCount; ++scalar) {
      for (uint32_t lanes : kLaneCounts) {
        uint64_t size = uint64_t{kScalarSizes[scalar]} * (lanes == 3 ? 4 : lanes);
        const char* name = store.keep(lanes == 1 ? cat({names[scalar]}) : cat({names[scalar], lanes}));
        by_name[name] = types[scalar][lanes] = store.add({name, scalar, lanes, size, size, nullptr, 0}, {});
      }
    }
  }

  TypeStore store;
  const gocl_type* types[kScalarCount][17]{};
  std::unordered_map<std::string_view, const gocl_type*> by_name{{"void", store.add_unknown("void")}};
};

inline const NumberTable& number_table() {
  static const auto* table = new NumberTable;
  return *table;
}

// Null if OpenCL has no such type.
inline const gocl_type* number_type(uint32_t scalar, uint32_t lanes) {
  return scalar < kScalarCount && lanes <= 16 ? number_table().types[scalar][lanes] : nullptr;
}

// A number, a vector or void by its name; else null.
inline const gocl_type* builtin_type(std::string_view name) {
  auto found = number_table().by_name.find(name);
  return found != number_table().by_name.end() ? found->second : nullptr;
}

// Whether it is a keyword of OpenCL C, or the name of a number.
inline bool is_reserved(std::string_view name) {
  constexpr std::string_view kKeywords =
      "asm auto bool break case const constant continue default do else enum extern false for "
      "generic global goto if inline kernel local pipe private register restrict return "
      "short signed sizeof static struct switch true typedef typeof union unsigned volatile while";
  return builtin_type(name) != nullptr || is_one_of(name, kKeywords);
}

// Refuses a caller's type that contradicts itself.
inline void validate_type(const gocl_type* type, int depth = 0) {
  constexpr int kMaxDepth = 64;
  if (type == nullptr) refuse({"a type is missing"});
  if (depth > kMaxDepth) refuse({name_of(*type), " nests more than ", kMaxDepth, " deep"});
  if (is_number(*type)) {
    bool exists = number_type(type->scalar, type->lanes) != nullptr;
    if (exists && type->size >= kScalarSizes[type->scalar] * uint64_t{type->lanes}) return;
    refuse({name_of(*type), " is no OpenCL number or vector"});
  }
  for (uint32_t i = 0; i < type->field_count; ++i) {
    const gocl_field& field = type->fields[i];
    validate_type(field.type, depth + 1);
    uint64_t size = checked_product(field.type->size, std::max<uint64_t>(field.count, 1));
    if (field.name == nullptr || field.offset > type->size || size > type->size - field.offset)
      refuse({"field ", i + 1, " of ", name_of(*type), " has no name or lies outside it"});
  }
}

// type_layout.cc compares a caller's struct with a kernel's, and writes one as the other.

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
