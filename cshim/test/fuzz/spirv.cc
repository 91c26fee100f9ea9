// SPIR-V modules. Each input byte becomes a word, or an instruction's first word, so that few are refused
// early.
#include "fuzz.h"
#include "program/signature.h"

void fuzz(std::string_view input) {
  constexpr uint32_t kFunctionEnd = 1 << 16 | 56;
  std::vector<uint32_t> words = {0x07230203, 0x10000, 0, 256, 0};
  uint32_t operands = 0;
  for (size_t i = 0; i + 1 < input.size(); ++i) {
    if (operands > 0) {
      --operands;
      words.push_back(static_cast<int8_t>(input[i]));  // the negative ones are huge
    } else {
      operands = input[i] & 15;
      words.push_back((operands + 1) << 16 | (input[++i] & 127));
    }
  }
  words.push_back(kFunctionEnd);
  gocl::Signatures signatures =
      gocl::read_spirv({reinterpret_cast<const char*>(words.data()), 4 * words.size()});
  for (const gocl::Signature& kernel : signatures.kernels) {
    for (const gocl::Param& param : kernel.params) {
      if (param.has_type()) gocl::validate_type(param.type);
    }
  }
}
