#include "program/format.h"

namespace gocl {
namespace {

constexpr std::string_view kFormatMagic = "goclprog";
constexpr uint64_t kFormatVersion = 2;
// A kernel's number holds its facts, then this bit, then the bits that its private bytes take.
constexpr uint32_t kVariablesBit = 1 << 8;
constexpr uint32_t kPicturesBit = 1 << 9;
constexpr int kPrivateShift = 16;

class Encoder {
 public:
  void number(uint64_t value) {
    for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(value >> shift);
  }

  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }

  void type(const gocl_type& type) {
    text(type.name);
    for (uint64_t value :
         {uint64_t{type.scalar}, uint64_t{type.lanes}, type.size, type.align, uint64_t{type.field_count}})
      number(value);
    for (const gocl_field& field : std::span(type.fields, type.field_count)) {
      text(field.name);
      number(field.offset);
      number(field.count);
      this->type(*field.type);
    }
  }

  std::string bytes;
};

[[noreturn]] void refuse_damaged() { refuse({"the saved program is cut short or damaged"}); }

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  uint64_t number(uint64_t most = UINT64_MAX) {
    uint64_t value = 0;
    for (int shift = 0; unsigned char byte : take(8))
      value |= uint64_t{byte} << std::exchange(shift, shift + 8);
    if (value > most) refuse_damaged();
    return value;
  }

  uint32_t word(uint32_t most = UINT32_MAX) { return number(most); }
  std::string_view text() { return take(number()); }

  const gocl_type* type(TypeStore& store, int depth = 0) {
    if (depth > 64) refuse_damaged();
    gocl_type type{store.keep(text()), word(), word(), number(INT64_MAX), number(INT64_MAX), nullptr, 0};
    std::vector<gocl_field> fields;
    for (uint64_t left = number(); left > 0; --left) {
      fields.push_back({store.keep(text()), number(), number(), this->type(store, depth + 1)});
    }
    return store.add(type, std::move(fields));
  }

 private:
  std::string_view take(uint64_t size) {
    if (size > rest_.size()) refuse_damaged();
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::string_view rest_;
};

bool has_type(const Param& param) {
  return param.kind != GOCL_PARAM_IMAGE && param.kind != GOCL_PARAM_SAMPLER;
}

}  // namespace

std::string driver_identity(const Hardware& hardware) {
  return cat({hardware.name, ", ", hardware.version, ", driver ", hardware.driver_version});
}

std::string encode_program(const SavedProgram& program, const Signatures& signatures) {
  Encoder out{std::string(kFormatMagic)};
  out.number(kFormatVersion);
  for (const std::string* text :
       {&program.driver, &program.key, &program.flags, &program.log, &program.binary})
    out.text(*text);
  out.number(signatures.kernels.size());
  for (const Signature& kernel : signatures.kernels) {
    out.text(kernel.name);
    out.text(kernel.symbol);
    out.number(kernel.facts | (signatures.has_variables ? kVariablesBit : 0) |
               (kernel.misreads_pictures ? kPicturesBit : 0) |
               static_cast<uint32_t>(std::bit_width(kernel.private_bytes)) << kPrivateShift);
    out.number(kernel.params.size());
    for (const Param& param : kernel.params) {
      out.text(param.name);
      out.text(param.type_name);
      for (uint32_t value : {param.kind, uint32_t{param.readable}, uint32_t{param.writable},
                             uint32_t{param.signless}, param.image_shape, param.facts})
        out.number(value);
      if (has_type(param)) out.type(*param.type);
    }
  }
  out.number(hash_bytes(out.bytes));
  return std::move(out.bytes);
}

SavedProgram decode_program(std::string_view bytes) {
  if (!bytes.starts_with(kFormatMagic)) refuse({"this is not a program that gocl saved"});
  Decoder in(bytes.substr(kFormatMagic.size()));
  uint64_t version = in.number();
  size_t body = bytes.size() - 8;
  if (Decoder(bytes.substr(body)).number() != hash_bytes(bytes.substr(0, body))) refuse_damaged();
  if (version == 0 || version > kFormatVersion)
    refuse({"the program was saved in format ", version, ", by a newer gocl"});
  SavedProgram program;
  for (std::string* text : {&program.driver, &program.key, &program.flags, &program.log, &program.binary})
    *text = in.text();
  for (uint64_t kernels = in.number(); kernels > 0; --kernels) {
    Signature& kernel = program.signatures.kernels.emplace_back();
    kernel.name = in.text();
    kernel.symbol = in.text();
    uint32_t number = in.word();
    kernel.facts = number % kVariablesBit;
    kernel.misreads_pictures = (number & kPicturesBit) != 0;
    program.signatures.has_variables = version == 1 || (number & kVariablesBit) != 0;
    if (version > 1) kernel.private_bytes = (uint64_t{1} << std::min(number >> kPrivateShift, 62U)) - 1;
    for (uint64_t params = in.number(); params > 0; --params) {
      Param& param = kernel.params.emplace_back();
      param.name = in.text();
      param.type_name = in.text();
      param.kind = in.word(GOCL_PARAM_PIPE);
      param.readable = in.word(1) != 0;
      param.writable = in.word(1) != 0;
      param.signless = in.word(1) != 0;
      param.image_shape = in.word();
      param.facts = in.word();
      if (has_type(param)) validate_type(param.type = in.type(program.signatures.types));
    }
  }
  // What version 1 took for facts can be false.
  if (version == 1) program.signatures.forget_facts();
  return program;
}

}  // namespace gocl
