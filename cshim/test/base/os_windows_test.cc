#ifdef _WIN32

#include <windows.h>

#include "base/os.h"
#include "test/support.h"

namespace {

DWORD timer_flags = 0;
std::atomic<int64_t> timer_due{0};
std::atomic<bool> rings_at_once{false};

}  // namespace

// The linker's --wrap sends the engine's calls here, where a timer is noted and may be made to ring at once.
extern "C" {
extern decltype(&CreateWaitableTimerExW) __real___imp_CreateWaitableTimerExW;
extern decltype(&SetWaitableTimer) __real___imp_SetWaitableTimer;

decltype(&CreateWaitableTimerExW) __wrap___imp_CreateWaitableTimerExW = [](auto security, auto name,
                                                                           auto flags, auto access) {
  return __real___imp_CreateWaitableTimerExW(security, name, timer_flags = flags, access);
};
decltype(&SetWaitableTimer) __wrap___imp_SetWaitableTimer = [](auto timer, auto due, auto... rest) {
  timer_due = due->QuadPart;
  LARGE_INTEGER at_once{.QuadPart = -1};
  return __real___imp_SetWaitableTimer(timer, rings_at_once ? &at_once : due, rest...);
};
}

namespace gocl {
namespace {

// Wine has no tick to round to, so this looks at what ends the wait, and not at how long that takes.
TEST(Windows, AHighResolutionTimerEndsAWait) {
  using namespace std::chrono_literals;
  std::condition_variable unused;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  rings_at_once = true;
  os::wait_for(unused, lock, 1h);
  rings_at_once = false;
  EXPECT_EQ(timer_flags, DWORD{CREATE_WAITABLE_TIMER_HIGH_RESOLUTION});
  EXPECT_EQ(std::chrono::ceil<std::chrono::hours>(timer_due.load() * -100ns), 1h);
}

TEST(Windows, AVariableIsReadAfreshAndAsUtf8) {
  EXPECT_EQ(environment("GOCL_TEST_NAME"), "");
  SetEnvironmentVariableW(L"GOCL_TEST_NAME", L"C:\\données\\核 🙂");
  EXPECT_EQ(environment("GOCL_TEST_NAME"), "C:\\données\\核 🙂");
  SetEnvironmentVariableW(L"GOCL_TEST_NAME", nullptr);
  EXPECT_EQ(environment("GOCL_TEST_NAME"), "");
}

}  // namespace
}  // namespace gocl

#endif
