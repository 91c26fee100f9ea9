#include "program/signature.h"

namespace gocl {
namespace {

constexpr std::string_view kFormatMagic = "goclprog";
constexpr uint64_t kFormatVersion = 2;
// A kernel's number holds its facts, then these bits, then the bits that its private bytes take.
constexpr uint32_t kVariablesBit = 1 << 8;
constexpr uint32_t kPicturesBit = 1 << 9;
constexpr uint32_t kFailureBit = 1 << 10;
constexpr uint32_t kPartialGroupsBit = 1 << 11;
constexpr uint32_t kEnqueueBit = 1 << 12;
constexpr int kPrivateShift = 16;

[[noreturn]] void refuse_damaged() { refuse({"the saved program is cut short or damaged"}); }

// Both coders are called with a list of values, which one writes and the other reads.
struct Encoder {
  void operator()(const auto&... values) { (put(values), ...); }

  // Hosts are little-endian, as the format is.
  void put(uint64_t number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); }

  void put(std::string_view text) {
    put(text.size());
    bytes += text;
  }

  void put(const gocl_type* type) {
    (*this)(type->name, type->scalar, type->lanes, type->size, type->align, type->field_count);
    for (const gocl_field& field : fields_of(*type))
      (*this)(field.name, field.offset, field.count, field.type);
  }

  std::string bytes;
};

struct Decoder {
  void operator()(auto&... values) { (get(values), ...); }

  void get(bool& value) { value = number(1) != 0; }
  void get(uint32_t& value) { value = word(); }
  void get(std::string& value) { value = text(); }
  void get(const gocl_type*& type) { validate_type(type = read_type(0)); }

  uint32_t word() { return number(UINT32_MAX); }
  std::string_view text() { return take(number()); }
  uint64_t number(uint64_t most = UINT64_MAX) {
    auto value = load_bytes<uint64_t>(take(8).data());
    if (value > most) refuse_damaged();
    return value;
  }

  const gocl_type* read_type(int depth) {
    if (depth > 64) refuse_damaged();
    gocl_type type{types.keep(text()), word(), word(), number(INT64_MAX), number(INT64_MAX), nullptr, 0};
    std::vector<gocl_field> fields;
    for (uint64_t left = number(); left > 0; --left)
      fields.push_back({types.keep(text()), number(), number(), read_type(depth + 1)});
    return types.add(type, std::move(fields));
  }

  std::string_view take(uint64_t size) {
    if (size > rest.size()) refuse_damaged();
    return std::exchange(rest, rest.substr(size)).substr(0, size);
  }

  std::string_view rest;
  TypeStore& types;
};

void code_param(auto& coder, auto& param) {
  coder(param.name, param.type_name, param.kind, param.readable, param.writable, param.signless,
        param.image_shape, param.facts);
  if (param.kind > GOCL_PARAM_QUEUE) refuse_damaged();
  if (param.has_type()) coder(param.type);
}

}  // namespace

std::string encode_program(const SavedProgram& program, const Signatures& signatures) {
  Encoder out{std::string(kFormatMagic)};
  out(kFormatVersion, program.driver, program.key, program.flags, program.log, program.binary);
  out(signatures.kernels.size());
  for (const Signature& kernel : signatures.kernels) {
    uint32_t number = kernel.facts | (signatures.has_variables ? kVariablesBit : 0) |
                      (kernel.misreads_pictures ? kPicturesBit : 0) | (kernel.failure ? kFailureBit : 0) |
                      (kernel.has_partial_groups ? kPartialGroupsBit : 0) |
                      (kernel.may_enqueue ? kEnqueueBit : 0) |
                      static_cast<uint32_t>(std::bit_width(kernel.private_bytes)) << kPrivateShift;
    out(kernel.name, kernel.symbol, number, kernel.params.size());
    for (const Param& param : kernel.params) code_param(out, param);
  }
  out(hash_bytes(out.bytes));
  return std::move(out.bytes);
}

SavedProgram decode_program(std::string_view bytes) {
  if (!bytes.starts_with(kFormatMagic)) refuse({"this is not a program that gocl saved"});
  SavedProgram program;
  Decoder in{bytes.substr(kFormatMagic.size()), program.signatures.types};
  uint64_t version = in.number();
  size_t body = bytes.size() - 8;
  if (Decoder{bytes.substr(body), in.types}.number() != hash_bytes(bytes.substr(0, body))) refuse_damaged();
  if (version == 0 || version > kFormatVersion)
    refuse({"the program was saved in format ", version, ", by a newer gocl"});
  in(program.driver, program.key, program.flags, program.log, program.binary);
  for (uint64_t kernels = in.number(); kernels > 0; --kernels) {
    Signature& kernel = program.signatures.kernels.emplace_back();
    in(kernel.name, kernel.symbol);
    uint32_t number = in.word();
    kernel.facts = number % kVariablesBit;
    kernel.misreads_pictures = (number & kPicturesBit) != 0;
    kernel.has_partial_groups = (number & kPartialGroupsBit) != 0;
    kernel.may_enqueue = (number & kEnqueueBit) != 0;
    if (version > 1 && (number & kFailureBit) != 0)
      kernel.failure = kernel_failure(kernel.name, "it failed before the program was saved", program.log);
    program.signatures.has_variables = version == 1 || (number & kVariablesBit) != 0;
    if (version > 1) kernel.private_bytes = (uint64_t{1} << std::min(number >> kPrivateShift, 62U)) - 1;
    for (uint64_t params = in.number(); params > 0; --params) code_param(in, kernel.params.emplace_back());
  }
  // What version 1 took for facts can be false.
  if (version == 1) program.signatures.forget_facts();
  return program;
}

}  // namespace gocl
