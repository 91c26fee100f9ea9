#include "program/signature.h"
#include "test/support.h"

namespace gocl {
namespace {

using Instructions = std::vector<std::vector<uint32_t>>;
enum : uint32_t { kKernelId = 1, kWordId, kRealId, kPointerId, kParamId, kOwnId };

// A kernel that takes a pointer to the last of the types.
Signatures read_with_types(const Instructions& types) {
  Instructions all = {{15, 6, kKernelId, 'k'}, {21, kWordId, 32, 0}, {22, kRealId, 32}};
  all.insert(all.end(), types.begin(), types.end());
  all.insert(all.end(),
             {{32, kPointerId, 5, types.back()[1]}, {54, 0, kKernelId}, {55, kPointerId, kParamId}, {56}});
  std::vector<uint32_t> words = {0x07230203, 0x10000, 0, 256, 0};
  for (std::vector<uint32_t>& instruction : all) {
    instruction[0] |= instruction.size() << 16;
    words.insert(words.end(), instruction.begin(), instruction.end());
  }
  return read_spirv({reinterpret_cast<const char*>(words.data()), 4 * words.size()});
}

std::string difference_from_pair(const Signatures& signatures, uint32_t first, uint32_t second) {
  const gocl_field fields[] = {{"A", 0, 0, number_type(first, 1)}, {"B", 4, 0, number_type(second, 1)}};
  return layout_difference(*signatures.kernels[0].params[0].type, {"Pair", GOCL_OPAQUE, 1, 8, 4, fields, 2});
}

TEST(Spirv, AStructIsCheckedByItsMembers) {
  Signatures pair = read_with_types({{30, kOwnId, kWordId, kRealId}});
  EXPECT_EQ(difference_from_pair(pair, GOCL_INT, GOCL_FLOAT), "");
  EXPECT_EQ(difference_from_pair(pair, GOCL_UINT, GOCL_FLOAT), "");
  EXPECT_EQ(difference_from_pair(pair, GOCL_FLOAT, GOCL_INT),
            "field A (float at offset 0) does not match the kernel's member 1 ((u)int at offset 0)");
}

TEST(Spirv, EndlessNestingLeavesOnlySizes) {
  Instructions types = {{30, kOwnId, kWordId, kRealId}};
  for (uint32_t id = kOwnId + 1; id < 200; ++id) types.push_back({30, id, id - 1});
  Signatures nested = read_with_types(types);
  EXPECT_NO_THROW(validate_type(nested.kernels[0].params[0].type));
  EXPECT_EQ(difference_from_pair(nested, GOCL_INT, GOCL_FLOAT), "");
}

}  // namespace
}  // namespace gocl
