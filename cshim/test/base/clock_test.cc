#include "base/clock.h"

#include "test/support.h"

namespace gocl {
namespace {

class WaitUntil : public testing::Test {
 protected:
  static constexpr Nanos kDay = kSecond * 24 * 60 * 60;

  std::condition_variable changed_;
  std::mutex mutex_;
  std::unique_lock<std::mutex> lock_{mutex_};
};

TEST_F(WaitUntil, EndsAtItsDeadlineWithTheLockHeld) {
  for (Nanos timeout : {-kSecond, Nanos{0}, kMicrosecond, kMillisecond}) {
    wait_until(changed_, lock_, now() + timeout);
    EXPECT_TRUE(lock_.owns_lock()) << timeout;
  }
}

TEST_F(WaitUntil, EndsWhenNotified) {
  for (Nanos deadline : {now() + kDay, kNever}) {
    bool is_set = false;
    std::thread setter([&] {
      std::lock_guard lock(mutex_);
      is_set = true;
      changed_.notify_one();
    });
    while (!is_set) wait_until(changed_, lock_, deadline);
    setter.join();
    EXPECT_LT(now(), deadline);
  }
}

}  // namespace
}  // namespace gocl
