#include "memory/pool.h"

#include <set>

#include "test/support.h"

namespace gocl {
namespace {

TEST(Bins, AreFewAndWasteAtMostAQuarter) {
  std::set<size_t> bins;
  for (size_t size = 1; size < size_t{1} << 40; size += size / 50 + 1) {
    size_t bin = bin_size(size);
    ASSERT_GE(bin, size);
    ASSERT_LE(bin, std::max<size_t>(256, size + size / 4));
    ASSERT_EQ(bin_size(bin), bin);
    bins.insert(bin);
  }
  EXPECT_LE(bins.size(), 4U * 40);
}

}  // namespace
}  // namespace gocl
