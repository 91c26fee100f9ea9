#include "base/type.h"

namespace gocl {
namespace {

// A run of numbers of one kind, or of bytes that nothing more is known about.
struct Leaf {
  std::string path;
  uint64_t start, end;
  const gocl_type* type;
  bool blank;
};

void flatten(const gocl_type& type, const std::string& path, uint64_t start, uint64_t count, bool blank,
             std::vector<Leaf>& leaves) {
  if (type.field_count == 0) {
    uint64_t end = start + std::max<uint64_t>(count, 1) * type.size;
    if (end > start) leaves.push_back({path, start, end, &type, blank});
    return;
  }
  for (uint64_t i = 0; i < std::max<uint64_t>(count, 1); ++i) {
    std::string prefix = count > 0 ? cat({path, "[", i, "]"}) : path;
    for (const gocl_field& field : fields_of(type)) {
      std::string_view name = field.name;
      flatten(*field.type, cat({prefix, prefix.empty() || name.empty() ? "" : ".", name}),
              start + i * type.size + field.offset, field.count, blank || name == "_", leaves);
    }
  }
}

std::vector<Leaf> leaves_of(const gocl_type& type) {
  std::vector<Leaf> leaves;
  flatten(type, "", 0, 0, false, leaves);
  return leaves;
}

// The first leaf that ends after `offset`. Leaves come in order of offset.
const Leaf* leaf_from(const std::vector<Leaf>& leaves, uint64_t offset) {
  auto found = std::ranges::upper_bound(leaves, offset, {}, &Leaf::end);
  return found == leaves.end() ? nullptr : &*found;
}

// "max_speed" and "MaxSpeed" are one name.
std::string plain_name(std::string_view name) {
  std::string plain;
  for (unsigned char letter : name) {
    if (letter != '_') plain += static_cast<char>(std::tolower(letter));
  }
  return plain;
}

bool is_padding(const Leaf& leaf) {
  return leaf.blank || plain_name(leaf.path.substr(leaf.path.rfind('.') + 1)).starts_with("pad");
}

std::string describe(const Leaf& leaf) {
  return cat({leaf.path.empty() ? "the value" : leaf.path, " (", name_of(*leaf.type), " at offset ",
              leaf.start, ")"});
}

// Fields of one name must agree, which also catches two of one type in the wrong order.
std::string named_difference(const gocl_type& wanted, const gocl_type& given, const std::string& path) {
  for (const gocl_field& ours : fields_of(given)) {
    std::string name = plain_name(ours.name);
    if (name.empty() || name.starts_with("pad")) continue;
    std::string difference;
    for (const gocl_field& theirs : fields_of(wanted)) {
      if (name != plain_name(theirs.name)) continue;
      if (ours.offset == theirs.offset) {
        difference = named_difference(*theirs.type, *ours.type, cat({path, ours.name, "."}));
        break;
      }
      difference = cat({"field ", path, ours.name, " is at offset ", ours.offset, ", but the kernel's ",
                        theirs.name, " is at ", theirs.offset});
    }
    if (!difference.empty()) return difference;
  }
  return "";
}

std::string leaf_difference(const std::vector<Leaf>& wanted, const std::vector<Leaf>& given, bool packed) {
  for (const Leaf& theirs : wanted) {
    if (!is_number(*theirs.type) || is_padding(theirs)) continue;
    for (uint64_t at = theirs.start; at < theirs.end;) {
      const Leaf* ours = leaf_from(given, at);
      if (ours == nullptr) return cat({"nothing matches the kernel's ", describe(theirs)});
      bool is_signless = std::string_view(name_of(*theirs.type)).starts_with(kSignless);
      bool same = (ours->type->scalar == theirs.type->scalar ||
                   (is_signless && ours->type->scalar + 1 == theirs.type->scalar)) &&
                  (at - ours->start) % kScalarSizes[theirs.type->scalar] == 0;
      bool is_bool =
          !is_number(*ours->type) && ours->type->size == 1 && kScalarSizes[theirs.type->scalar] == 1;
      if (ours->start > at || !(same || is_bool || (packed && is_bytes(*ours->type)) || ours->blank))
        return cat({"field ", describe(*ours), " does not match the kernel's ", describe(theirs)});
      at = ours->end;
      // The fourth lane of a 3-vector is padding.
      uint64_t into = (at - theirs.start) % theirs.type->size;
      if (theirs.type->lanes == 3 && into * 4 >= theirs.type->size * 3) at += theirs.type->size - into;
    }
  }
  for (const Leaf& ours : given) {
    const Leaf* theirs = leaf_from(wanted, ours.start);
    if (!is_padding(ours) && (theirs == nullptr || theirs->start >= ours.end))
      return cat({"field ", describe(ours), " matches nothing of the kernel's"});
  }
  return "";
}

// Go's fields are capitalised, C's are not.
std::string c_field_name(std::string_view name, uint32_t index) {
  if (!is_identifier(name) || name == "_") return cat({"field", index});
  std::string lower(name);
  for (char* letter = lower.data(); *letter >= 'A' && *letter <= 'Z'; ++letter) *letter += 'a' - 'A';
  return is_reserved(lower) ? lower + "_" : lower;
}

// Writes the struct's body and returns its alignment on the device. `room` is the alignment that its
// place allows: a vector that would need more is written as an array.
uint64_t write_struct(const gocl_type& type, uint64_t room, const std::string& indent, std::string& out) {
  out += "struct {\n";
  uint64_t at = 0;
  uint64_t alignment = 1;
  std::string names;
  auto pad = [&](uint64_t to, uint64_t natural) {
    if (to != (at + natural - 1) / natural * natural)
      append(out, {indent, "  uchar pad_at_", at, "[", to - at, "];\n"});
  };
  for (uint32_t i = 0; i < type.field_count; ++i) {
    const gocl_field& field = type.fields[i];
    const gocl_type& member = *field.type;
    if (std::string_view(field.name) == "_" || member.size == 0) continue;
    uint64_t allowed = uint64_t{1} << std::countr_zero(room | type.size | field.offset);
    std::string text;
    std::string dims = field.count > 0 ? cat({"[", field.count, "]"}) : "";
    uint64_t needed = 1;
    if (member.field_count > 0) {
      needed = write_struct(member, allowed, indent + "  ", text);
    } else if (!is_number(member)) {
      text = "uchar";
      if (member.size > 1) append(dims, {"[", member.size, "]"});
    } else {
      const gocl_type* number = number_type(member.scalar, member.lanes);
      if (member.lanes > 1 && (number->size != member.size || number->align > allowed)) {
        number = number_type(member.scalar, 1);
        append(dims, {"[", member.size / number->size, "]"});
      }
      text = number->name;
      needed = number->align;
    }
    if (needed > allowed) refuse({"field ", field.name, " is not aligned as OpenCL needs"});
    std::string name = c_field_name(field.name, i);
    while (is_one_of(name, names)) name += '_';
    append(names, {name, " "});
    pad(field.offset, needed);
    append(out, {indent, "  ", text, " ", name, dims, ";\n"});
    at = field.offset + member.size * std::max<uint64_t>(field.count, 1);
    alignment = std::max(alignment, needed);
  }
  pad(type.size, alignment);
  append(out, {indent, "}"});
  return alignment;
}

}  // namespace

std::string layout_difference(const gocl_type& wanted, const gocl_type& given) {
  std::string difference = named_difference(wanted, given, "");
  if (difference.empty())
    difference = leaf_difference(leaves_of(wanted), leaves_of(given), is_packed(wanted));
  if (wanted.size == given.size) return difference;
  return cat({difference, difference.empty() ? "" : ", and ", "it has ", given.size, " bytes where ",
              name_of(wanted), " has ", wanted.size});
}

bool is_packed(const gocl_type& type) {
  return std::ranges::any_of(leaves_of(type), [&](const Leaf& leaf) {
    return is_number(*leaf.type) && (leaf.start | type.size | type.align) % leaf.type->align != 0;
  });
}

bool is_bytes(const gocl_type& type) {
  if (type.field_count == 0) return type.scalar == GOCL_UCHAR;
  return std::ranges::all_of(fields_of(type), [](const gocl_field& field) { return is_bytes(*field.type); });
}

uint64_t end_of_number(const gocl_type& type, uint64_t offset) {
  uint64_t start = offset - offset % type.size;
  uint64_t into = offset - start;
  if (is_number(type)) return offset - into % kScalarSizes[type.scalar] + kScalarSizes[type.scalar];
  for (const gocl_field& field : fields_of(type)) {
    if (into - field.offset < field.type->size * std::max<uint64_t>(field.count, 1))
      return start + field.offset + end_of_number(*field.type, into - field.offset);
  }
  return type.field_count > 0 ? offset + 1 : start + type.size;
}

uint64_t layout_hash(const gocl_type& type) {
  uint64_t hash = hash_number(type.size, hash_number(type.scalar * 32 + type.lanes, kHashSeed));
  for (const gocl_field& field : fields_of(type)) {
    hash = hash_number(field.offset, hash_number(field.count, hash_bytes(field.name, hash)));
    hash = hash_number(layout_hash(*field.type), hash);
  }
  return hash;
}

std::string write_typedef(const gocl_type& type, std::string_view name) {
  if (!is_identifier(name) || is_reserved(name)) refuse({"\"", name, "\" cannot name a type in OpenCL C"});
  if (type.field_count == 0 || type.size == 0) refuse({name_of(type), " is not a struct with fields"});
  std::string out = "typedef ";
  write_struct(type, 128, "", out);
  return cat({out, " ", name, ";\n"});
}

}  // namespace gocl
