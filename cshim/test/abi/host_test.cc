// What a C or C++ host keeps. Each test runs in a new process, in which no driver has started yet.
#include <signal.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <set>
#include <string>

#include "test/abi/support.h"

namespace {

template <class Body>
void in_new_process(Body body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((body(), std::exit(testing::Test::HasFailure())), testing::ExitedWithCode(0), "");
}

// A failure's own message is lost in the new process, but what goes to stderr is shown.
template <class T>
void expect_kept(const T& before, const T& after) {
  if (before == after) return;
  std::cerr << testing::PrintToString(before) << "\nbecame\n" << testing::PrintToString(after);
  ADD_FAILURE();
}

std::set<std::string> variables() {
  std::set<std::string> all;
  for (char** variable = environ; *variable != nullptr; ++variable) all.insert(*variable);
  return all;
}

// SIGFPE is shared with the driver, which needs it for kernels that divide by zero.
std::vector<void*> handlers() {
  std::vector<void*> all;
  for (int number = 1; number < 32; ++number) {
    struct sigaction action = {};
    if (number != SIGFPE) sigaction(number, nullptr, &action);
    all.push_back(reinterpret_cast<void*>(action.sa_handler));
  }
  return all;
}

TEST(HostDeathTest, KeepsItsEnvironmentAndHandlers) {
  in_new_process([] {
    static volatile sig_atomic_t caught = 0;
    for (int number : {SIGINT, SIGUSR1, SIGFPE}) signal(number, [](int) { caught = caught + 1; });
    auto own_variables = variables();
    auto own_handlers = handlers();
    Adder().check(1);
    expect_kept(own_variables, variables());
    expect_kept(own_handlers, handlers());
    raise(SIGFPE);
    expect_kept(1, static_cast<int>(caught));
  });
}

// Unlike Go, C runs destructors at exit, the driver's among them.
TEST(HostDeathTest, ExitsWithWorkInFlight) {
  in_new_process([] {
    static auto* adder = new Adder;
    static gocl_queue* queue = nullptr;
    static gocl_memory* buffer = nullptr;
    static gocl_event* events[200];
    constexpr int kCount = 1 << 20;
    ASSERT_TRUE(ok(gocl_queue_create(adder->device, 0, &queue)));
    ASSERT_TRUE(ok(
        gocl_memory_create(adder->device, GOCL_BUFFER, gocl_number(GOCL_INT, 1), kCount, nullptr, &buffer)));
    gocl_arg args[] = {gocl_mem(buffer), gocl_int(1), gocl_mem(buffer)};
    gocl_command launch = gocl_call(adder->kernel, gocl_over(kCount, 0), args, 3);
    for (gocl_event*& event : events) ASSERT_TRUE(ok(gocl_queue_submit(queue, &launch, nullptr, 0, &event)));
    ASSERT_TRUE(ok(gocl_event_wait(events[0], -1, nullptr)));
  });
}

}  // namespace
