#include "sample_program.h"
#include "support.h"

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
TEST(SavedProgram, Version1IsFixed) { EXPECT_EQ(hash_bytes(sample_program()), 778289527863168285U); }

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
  newer[8] = 2;
  EXPECT_REFUSED("newer gocl", decode_program(resealed(newer)));
}

}  // namespace
}  // namespace gocl
