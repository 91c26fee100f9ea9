#include "base/slab.h"

#include <random>

#include "test/support.h"

namespace gocl {
namespace {

// Each thread has ended before the next checks and frees some of what it made.
TEST(Slabs, ObjectsOutliveTheirThreadAndNeverOverlap) {
  std::mt19937 random(1);
  std::vector<SlabVector<size_t>> objects;
  for (int round = 0; round < 20; ++round) {
    std::jthread([&] {
      std::erase_if(objects, [&](const auto& /*object*/) { return random() % 2 == 0; });
      for (int i = 0; i < 200; ++i) {
        size_t size = 1 + random() % 400;
        objects.emplace_back(size, size);
        if (random() % 3 == 0) objects.pop_back();
      }
    }).join();
    for (const auto& object : objects) {
      ASSERT_EQ(reinterpret_cast<uintptr_t>(object.data()) % alignof(std::max_align_t), 0U);
      ASSERT_EQ(std::ranges::count(object, object.size()), std::ssize(object));
    }
  }
}

}  // namespace
}  // namespace gocl
