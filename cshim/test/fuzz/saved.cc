// Cache entries and saved binaries. The input is a patch to a good one, whose checksum is then put right.
#include "fuzz.h"
#include "test/sample_program.h"

void fuzz(std::string_view input) {
  std::string bytes = gocl::sample_program();
  for (; input.size() >= 3; input.remove_prefix(3)) {
    size_t at = static_cast<uint8_t>(input[0]) << 8 | static_cast<uint8_t>(input[1]);
    bytes[at % bytes.size()] = input[2];
  }
  if (!input.empty()) bytes.resize(8 + static_cast<uint8_t>(input[0]) * bytes.size() / 256);
  gocl::SavedProgram program = gocl::decode_program(gocl::resealed(bytes));
  std::string again = gocl::encode_program(program, program.signatures);
  program = gocl::decode_program(again);
  assert(gocl::encode_program(program, program.signatures) == again);
}
