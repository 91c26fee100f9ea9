#include "base/type.h"

namespace gocl {
namespace {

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

const NumberTable& numbers() {
  static const auto* table = new NumberTable;
  return *table;
}

}  // namespace

const gocl_type* number_type(uint32_t scalar, uint32_t lanes) {
  return scalar < kScalarCount && lanes <= 16 ? numbers().types[scalar][lanes] : nullptr;
}

const gocl_type* builtin_type(std::string_view name) {
  auto found = numbers().by_name.find(name);
  return found != numbers().by_name.end() ? found->second : nullptr;
}

bool is_reserved(std::string_view name) {
  return builtin_type(name) != nullptr ||
         is_one_of(
             name,
             "asm auto bool break case const constant continue default do else enum extern false for "
             "generic global goto if inline kernel local pipe private register restrict return "
             "short signed sizeof static struct switch true typedef typeof union unsigned volatile while");
}

void validate_type(const gocl_type* type, int depth) {
  constexpr int kMaxDepth = 64;
  if (type == nullptr) refuse({"a type is missing"});
  if (depth > kMaxDepth) refuse({name_of(*type), " nests more than ", kMaxDepth, " deep"});
  if (is_number(*type)) {
    if (number_type(type->scalar, type->lanes) != nullptr &&
        type->size >= kScalarSizes[type->scalar] * uint64_t{type->lanes})
      return;
    refuse({name_of(*type), " is no OpenCL number or vector"});
  }
  for (uint32_t i = 0; i < type->field_count; ++i) {
    const gocl_field& field = type->fields[i];
    validate_type(field.type, depth + 1);
    uint64_t size = checked_product(field.type->size, std::max<uint64_t>(field.count, 1));
    if (field.name == nullptr || field.offset > type->size || size > type->size - field.offset) {
      refuse({"field ", i + 1, " of ", name_of(*type), " has no name or lies outside it"});
    }
  }
}

const gocl_type* TypeStore::copy(const gocl_type& type) {
  std::vector<gocl_field> fields(type.fields, type.fields + type.field_count);
  for (gocl_field& field : fields) field = {keep(field.name), field.offset, field.count, copy(*field.type)};
  return add({keep(name_of(type)), type.scalar, type.lanes, type.size, type.align, nullptr, 0},
             std::move(fields));
}

}  // namespace gocl
