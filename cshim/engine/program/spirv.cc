// Reads kernels' signatures from a SPIR-V module.
#include "program/signature.h"

namespace gocl {
namespace {

enum SpirvOp : uint32_t {
  kOpName = 5,
  kOpEntryPoint = 15,
  kOpTypeVoid = 19,
  kOpTypeInt = 21,
  kOpTypeFloat = 22,
  kOpTypeVector = 23,
  kOpTypeImage = 25,
  kOpTypeSampler = 26,
  kOpTypeArray = 28,
  kOpTypeStruct = 30,
  kOpTypePointer = 32,
  kOpTypeQueue = 37,
  kOpTypePipe = 38,
  kOpConstant = 43,
  kOpFunction = 54,
  kOpFunctionParameter = 55,
  kOpFunctionEnd = 56,
  kOpDecorate = 71,
};

[[noreturn]] void refuse_module() { refuse({"the SPIR-V module is cut short or damaged"}); }

struct Instruction {
  uint32_t operator[](size_t index) const {
    if (index >= operands.size()) refuse_module();
    return operands[index];
  }

  std::string text_from(size_t index) const {
    std::span<const uint32_t> words = operands.subspan(std::min(index, operands.size()));
    std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return std::string(bytes.substr(0, bytes.find('\0')));
  }

  uint32_t op;
  std::span<const uint32_t> operands;
};

class SpirvReader {
 public:
  void read(const Instruction& in) {
    if (in.op == kOpEntryPoint) {
      entries_[in[1]] = in.text_from(2);
    } else if (in.op == kOpName) {
      ids_[in[0]].name = in.text_from(1);
    } else if (in.op == kOpDecorate) {
      constexpr uint32_t kPacked = 10, kParameterAttribute = 38, kNoWrite = 6;
      ids_[in[0]].packed |= in[1] == kPacked;
      ids_[in[0]].no_write |= in[1] == kParameterAttribute && in[2] == kNoWrite;
    } else if (in.op == kOpConstant) {
      ids_[in[1]].value = in[2];
    } else if (in.op >= kOpTypeVoid && in.op <= kOpTypePipe) {
      ids_[in[0]].as_param = read_type(in);
    } else if (in.op == kOpFunction) {
      auto entry = entries_.find(in[1]);
      in_kernel_ = entry != entries_.end();
      if (in_kernel_) signatures.kernels.push_back({entry->second, entry->second, {}, 0});
    } else if (in.op == kOpFunctionParameter && in_kernel_) {
      std::vector<Param>& params = signatures.kernels.back().params;
      Param& param = params.emplace_back(ids_[in[0]].as_param);
      const Id& id = ids_[in[1]];
      param.name = id.name.empty() ? cat({"arg", params.size()}) : id.name;
      param.writable = param.writable && !id.no_write;
      if (param.type == nullptr && param.has_type()) refuse_module();
    }
  }

  Signatures signatures;

 private:
  struct Id {
    std::string name;
    Param as_param;
    uint32_t value = 0;
    bool packed = false, no_write = false;
  };

  // What a value of this type takes in memory. A pointer or an image is an address there.
  const gocl_type& stored(uint32_t id) {
    const Param& param = ids_[id].as_param;
    return param.kind == GOCL_PARAM_VALUE && param.type != nullptr ? *param.type
                                                                   : *number_type(GOCL_ULONG, 1);
  }

  // Compilers write padding as bytes too, so anything may stand for those.
  const gocl_type& member_of(uint32_t id) {
    gocl_type type = stored(id);
    if (!is_integer(type.scalar)) return stored(id);
    type.name = signatures.types.keep(cat({kSignless, type.name + 1}));
    if (type.size == 1) type.scalar = GOCL_OPAQUE;
    return *signatures.types.add(type, {});
  }

  const gocl_type* read_aggregate(const Instruction& in) {
    constexpr uint64_t kMostWeight = 1 << 20;
    bool is_array = in.op == kOpTypeArray;
    gocl_type type{"struct", GOCL_OPAQUE, 1, 0, 1, nullptr, 0};
    std::vector<gocl_field> fields;
    uint64_t weight = 0;
    auto round_up = [&](uint64_t align) { type.size = (type.size + align - 1) / align * align; };
    for (size_t i = 1; i < (is_array ? 2 : in.operands.size()); ++i) {
      const gocl_type& member = member_of(in[i]);
      uint64_t align = ids_[in[0]].packed ? 1 : member.align, count = is_array ? ids_[in[2]].value : 0;
      round_up(align);
      uint64_t offset = type.size;
      type.size = checked_product(type.size + member.size, is_array ? count : 1);
      type.align = std::max(type.align, align);
      if (type.size == offset) continue;
      fields.push_back({is_array ? "" : signatures.types.keep(cat({"member ", i})), offset, count, &member});
      weight += 1 + 2 * weights_[&member] * std::max<uint64_t>(count, 1);
      weight = std::min(weight, kMostWeight);
    }
    round_up(type.align);
    // A union has only one of its members, so just its size is checked.
    if (weight == kMostWeight || ids_[in[0]].name.starts_with("union."))
      return signatures.types.add(type, {});
    const gocl_type* made = signatures.types.add(type, std::move(fields));
    weights_[made] = weight;
    return made;
  }

  Param read_type(const Instruction& in) {
    Param param;
    param.signless = true;
    if (in.op == kOpTypeInt) {
      param.type = number_type(GOCL_UCHAR + 2 * std::min(3, std::countr_zero(in[1] / 8)), 1);
    } else if (in.op == kOpTypeFloat) {
      param.type = number_type(GOCL_HALF + std::min(2, std::countr_zero(in[1] / 16)), 1);
    } else if (in.op == kOpTypeVector) {
      param.type = number_type(stored(in[1]).scalar, in[2]);
    } else if (in.op == kOpTypeArray || in.op == kOpTypeStruct) {
      param.type = read_aggregate(in);
    } else if (in.op == kOpTypePointer) {
      param.type = &stored(in[2]);
      // A struct is passed by value as a pointer to private memory.
      param.kind = in[1] == 5   ? GOCL_PARAM_GLOBAL
                   : in[1] == 0 ? GOCL_PARAM_CONSTANT
                   : in[1] == 4 ? GOCL_PARAM_LOCAL
                                : GOCL_PARAM_VALUE;
      param.writable = param.kind != GOCL_PARAM_CONSTANT;
    } else if (in.op == kOpTypeImage) {
      constexpr uint32_t kShapes[2][3] = {{GOCL_IMAGE_1D, GOCL_IMAGE_2D, GOCL_IMAGE_3D},
                                          {GOCL_IMAGE_1D_ARRAY, GOCL_IMAGE_2D_ARRAY, UINT32_MAX}};
      param.kind = GOCL_PARAM_IMAGE;
      param.image_shape = in[2] < 3 ? kShapes[in[4] != 0 ? 1 : 0][in[2]] : UINT32_MAX;
      uint32_t access = in.operands.size() > 8 ? in[8] : 0;
      param.readable = access != 1;
      param.writable = access != 0;
    } else if (in.op == kOpTypeSampler || in.op == kOpTypeQueue) {
      param.kind = in.op == kOpTypeQueue ? GOCL_PARAM_QUEUE : GOCL_PARAM_SAMPLER;
    } else {
      param.type = in.op == kOpTypeVoid || in.op == kOpTypePipe ? builtin_type("void")
                                                                : signatures.types.add_unknown("opaque");
      if (in.op == kOpTypePipe) param.kind = GOCL_PARAM_PIPE;
    }
    bool is_pointer = param.is_pointer() || param.kind == GOCL_PARAM_LOCAL;
    param.type_name = param.type != nullptr            ? cat({param.type->name, is_pointer ? "*" : ""})
                      : param.kind == GOCL_PARAM_IMAGE ? "image"
                      : param.kind == GOCL_PARAM_QUEUE ? "queue_t"
                                                       : "sampler_t";
    return param;
  }

  std::map<uint32_t, Id> ids_;
  std::map<uint32_t, std::string> entries_;
  // A few words can nest types without end. A type's weight bounds both its depth and its number of fields.
  std::map<const gocl_type*, uint64_t> weights_;
  bool in_kernel_ = false;
};

}  // namespace

Signatures read_spirv(std::string_view module) {
  constexpr uint32_t kMagic = 0x07230203;
  constexpr size_t kHeaderWords = 5;
  std::vector<uint32_t> words(module.size() / 4);
  module.copy(reinterpret_cast<char*>(words.data()), 4 * words.size());
  if (module.size() % 4 != 0 || words.size() < kHeaderWords || words[0] != kMagic)
    refuse({"this is not a SPIR-V module"});
  SpirvReader reader;
  uint32_t op = 0;
  for (auto rest = std::span(words).subspan(kHeaderWords); !rest.empty();) {
    size_t length = rest[0] >> 16;
    if (length == 0 || length > rest.size()) refuse_module();
    reader.read({op = rest[0] & 0xffff, rest.subspan(1, length - 1)});
    rest = rest.subspan(length);
  }
  if (op != kOpFunctionEnd) refuse_module();
  return std::move(reader.signatures);
}

}  // namespace gocl
