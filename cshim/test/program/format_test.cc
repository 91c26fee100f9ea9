#include "test/sample_program.h"
#include "test/support.h"

namespace gocl {
namespace {

TEST(SavedProgram, RoundTrips) {
  SavedProgram program = decode_program(sample_program());
  EXPECT_EQ(program.binary, std::string("bin\0ary", 7));
  const Param& bodies = program.signatures.kernels.at(0).params.at(0);
  EXPECT_FALSE(bodies.writable);
  EXPECT_STREQ(bodies.type->fields[1].name, "tags");
  EXPECT_EQ(bodies.type->fields[1].offset, 16U);
  EXPECT_EQ(encode_program(program, program.signatures), sample_program());
}

// Users keep saved programs. If this fails, the format has changed and needs a new version.
TEST(SavedProgram, Version2IsFixed) { EXPECT_EQ(hash_bytes(sample_program()), 18057658366157957066U); }

TEST(SavedProgram, OfVersion1OpensWithoutItsFacts) {
  std::string_view hex =
      "676f636c70726f670100000000000000060000000000000064726976657203000000000000006b657902000000000000002d"
      "7703000000000000006c6f67070000000000000062696e006172790100000000000000040000000000000073746570080000"
      "00000000005f636c5f73746570020000000000000002000000000000000600000000000000626f6469657305000000000000"
      "00426f64792a0100000000000000010000000000000000000000000000000000000000000000000000000000000002000000"
      "000000000400000000000000426f647900000000000000000100000000000000200000000000000010000000000000000200"
      "00000000000002000000000000006174000000000000000000000000000000000600000000000000666c6f6174330a000000"
      "0000000003000000000000001000000000000000100000000000000000000000000000000400000000000000746167731000"
      "00000000000004000000000000000300000000000000696e7405000000000000000100000000000000040000000000000004"
      "0000000000000000000000000000000200000000000000746f0900000000000000696d61676533645f740400000000000000"
      "0000000000000000010000000000000000000000000000000200000000000000000000000000000076a469e3e13151de";
  std::string bytes;
  for (; !hex.empty(); hex.remove_prefix(2))
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(0, 2)), nullptr, 16));
  SavedProgram old = decode_program(bytes);
  SavedProgram current = decode_program(sample_program());
  EXPECT_EQ(old.signatures.kernels.at(0).facts | old.signatures.kernels[0].params.at(0).facts, 0U);
  current.signatures.forget_facts();
  current.signatures.has_variables = true;
  EXPECT_EQ(encode_program(old, old.signatures), encode_program(current, current.signatures));
}

TEST(SavedProgram, RemembersAKernelThatFailed) {
  SavedProgram program = decode_program(sample_program());
  program.signatures.kernels.push_back(
      {.name = "large", .symbol = "large", .params = {}, .failure = Error{}});
  SavedProgram again = decode_program(encode_program(program, program.signatures));
  EXPECT_FALSE(again.signatures.kernels.at(0).failure);
  Error failure = again.signatures.kernels.at(1).failure.value_or(Error{});
  EXPECT_EQ(failure.code, GOCL_ERROR_BUILD);
  EXPECT_EQ(failure.log, "log");
}

TEST(SavedProgram, AnyCutOrFlipIsRefused) {
  const std::string good = sample_program();
  for (size_t at = 0; at < good.size(); ++at) {
    std::string flipped = good;
    flipped[at] ^= static_cast<char>(1 << at % 8);
    EXPECT_REFUSED("program", decode_program(flipped)) << at;
    EXPECT_REFUSED("program", decode_program(good.substr(0, at))) << at;
  }
}

TEST(SavedProgram, OfANewerVersionSaysSo) {
  std::string newer = sample_program();
  newer[8] = 3;
  EXPECT_REFUSED("newer gocl", decode_program(resealed(newer)));
}

}  // namespace
}  // namespace gocl
