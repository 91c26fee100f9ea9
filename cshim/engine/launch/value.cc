// Matching callers' values and elements to kernels' types.
#include "launch/binding.h"

namespace gocl {
namespace {

// Hosts and devices are little-endian, so an integer's low bytes come first.
std::string convert_integer(uint32_t to, uint32_t from, const char* value, char* out) {
  int spare_bits = 64 - 8 * kScalarSizes[from];
  uint64_t bits = 0;
  std::memcpy(&bits, value, kScalarSizes[from]);
  if (is_signed(from)) bits = static_cast<int64_t>(bits << spare_bits) >> spare_bits;
  bool negative = is_signed(from) && static_cast<int64_t>(bits) < 0;
  uint64_t magnitude = negative ? -bits : bits;
  bool fits = false;
  if (is_integer(to)) {
    uint64_t most = UINT64_MAX >> (64 - 8 * kScalarSizes[to] + (is_signed(to) ? 1 : 0));
    fits = negative ? is_signed(to) && magnitude - 1 <= most : magnitude <= most;
    std::memcpy(out, &bits, kScalarSizes[to]);
  } else {
    int digits = to == GOCL_FLOAT ? 24 : 53;
    fits = magnitude == 0 || (magnitude >> __builtin_ctzll(magnitude)) >> digits == 0;
    double real = negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
    auto single = static_cast<float>(real);
    std::memcpy(out, to == GOCL_FLOAT ? static_cast<void*>(&single) : &real, kScalarSizes[to]);
  }
  return fits ? "" : cat({negative ? "-" : "", magnitude, " does not fit", is_integer(to) ? "" : " exactly"});
}

std::string convert_scalar(uint32_t to, uint32_t from, const char* value, char* out) {
  if (to == from) {
    std::memcpy(out, value, kScalarSizes[to]);
    return {};
  }
  if (to == GOCL_HALF || from == GOCL_HALF) return "a half converts to and from nothing else";
  if (is_integer(from)) return convert_integer(to, from, value, out);
  if (is_integer(to)) return "a float never becomes an integer; convert it first";
  double real = from == GOCL_FLOAT ? load_bytes<float>(value) : load_bytes<double>(value);
  auto single = static_cast<float>(real);
  if (to == GOCL_FLOAT && __builtin_isinf(single) && !__builtin_isinf(real)) {
    char text[32];
    std::snprintf(text, sizeof text, "%g", real);
    return cat({+text, " does not fit"});
  }
  std::memcpy(out, to == GOCL_FLOAT ? static_cast<void*>(&single) : &real, kScalarSizes[to]);
  return {};
}

std::string mismatch(const gocl_type& wanted, const gocl_type& given) {
  return cat({name_of(given), " does not match ", name_of(wanted)});
}

std::string match_layout(const gocl_type& wanted, const gocl_type& given, RecentHashes& accepted) {
  if (is_unknown(wanted) && is_bytes(given)) return {};
  if (is_unknown(wanted))
    return cat(
        {"the compiler gives no layout for ", name_of(wanted), ", so only bytes can be passed for it"});
  // A struct never stands for a plain number, nor a plain number for a struct.
  auto is_plain = [](const gocl_type& type) { return is_number(type) && type.lanes == 1; };
  if (is_plain(wanted) || (is_plain(given) && wanted.field_count > 0)) return mismatch(wanted, given);
  uint64_t hash = hash_number(reinterpret_cast<uintptr_t>(&wanted), layout_hash(given));
  if (accepted.has(hash)) return {};
  std::string difference = layout_difference(wanted, given);
  if (!difference.empty()) return cat({mismatch(wanted, given), ": ", difference});
  accepted.note(hash);
  return {};
}

bool same_lanes(const gocl_type& wanted, const gocl_type& given) {
  return wanted.lanes == given.lanes || (wanted.lanes == 3 && given.lanes == 4);
}

std::string require_whole(const gocl_type& wanted, const gocl_type& given, size_t size) {
  if (size % wanted.size == 0) return {};
  return cat({size / given.size, " elements are not a whole number of ", name_of(wanted), ", which takes ",
              wanted.size / given.size});
}

}  // namespace

const void* value_of(const gocl_arg& arg) {
  validate_type(arg.type);
  if (arg.data == nullptr && arg.type->size > sizeof arg.value)
    refuse({"a value of ", name_of(*arg.type), " has no data"});
  return arg.data != nullptr ? arg.data : arg.value;
}

std::string convert_value(const gocl_type& wanted, const gocl_type& given, const void* value,
                          RecentHashes& accepted, std::string& bytes) {
  const char* from = static_cast<const char*>(value);
  if (!is_number(wanted) || !is_number(given)) {
    bytes.assign(from, given.size);
    return is_void(wanted) && !is_unknown(wanted) ? "" : match_layout(wanted, given, accepted);
  }
  if (!same_lanes(wanted, given)) return mismatch(wanted, given);
  bytes.assign(wanted.size, '\0');
  for (size_t lane = 0; lane < wanted.lanes; ++lane) {
    std::string fault = convert_scalar(wanted.scalar, given.scalar, from + lane * kScalarSizes[given.scalar],
                                       &bytes[lane * kScalarSizes[wanted.scalar]]);
    if (!fault.empty()) return fault;
  }
  return {};
}

std::string match_elements(const gocl_type& wanted, const gocl_type& given, size_t size,
                           RecentHashes& accepted) {
  if (is_void(wanted) && !is_unknown(wanted)) return {};
  // Flat elements do for an array, and bytes for a struct that Go cannot spell.
  const gocl_type* element = is_array(wanted) ? wanted.fields[0].type : nullptr;
  if ((element != nullptr && given.size < wanted.size &&
       match_elements(*element, given, size, accepted).empty()) ||
      (given.size == 1 && is_bytes(given) && is_packed(wanted)))
    return require_whole(wanted, given, size);
  if (!is_number(wanted) || !is_number(given)) return match_layout(wanted, given, accepted);
  bool same_scalar = wanted.scalar == given.scalar ||
                     (wanted.scalar == GOCL_CHAR && given.scalar == GOCL_UCHAR) ||
                     (wanted.scalar == GOCL_HALF && given.scalar == GOCL_USHORT);
  bool both_vectors = given.lanes > 1 && wanted.lanes > 1;
  if (!same_scalar || (both_vectors && !same_lanes(wanted, given))) return mismatch(wanted, given);
  if (both_vectors && given.size != wanted.size)
    return cat({mismatch(wanted, given), ", which takes the room of 4 lanes"});
  return require_whole(wanted, given, size);
}

}  // namespace gocl
