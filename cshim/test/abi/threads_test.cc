// Handles shared between threads. These tests say most under TSan.
#include <latch>
#include <thread>

#include "test/abi/support.h"

namespace {

constexpr int kThreads = 8;

// Calls body(k) from many threads at once, each time with another k.
template <class Body>
void in_parallel(int rounds, Body body) {
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      start.arrive_and_wait();
      for (int round = 0; round < rounds; ++round) body(thread * rounds + round);
    });
  }
}

TEST(AbiThreads, ShareAKernel) {
  Adder adder;
  in_parallel(100, [&](int k) { adder.check(k); });
}

TEST(AbiThreads, ShareLargeTransfers) {
  Adder adder;
  in_parallel(1, [&](int k) { adder.check(k, size_t{2} << 20); });
}

TEST(AbiThreads, GoOnBesideCrashesOfAnIsolatedDevice) {
  Adder adder(true);
  gocl_kernel* trap = nullptr;
  ASSERT_TRUE(
      ok(gocl_kernel_build(adder.device, "kernel void trap(int k) { __builtin_trap(); }", "trap", &trap)));
  in_parallel(20, [&](int k) {
    if (k != 10 && k != 70) return adder.check(k);
    gocl_arg arg = gocl_int(k);
    gocl_error* error = gocl_run(trap, gocl_over(1, 0), &arg, 1);
    EXPECT_TRUE(error != nullptr && error->code == GOCL_ERROR_DEVICE_LOST);
    gocl_error_free(error);
  });
  gocl_kernel_release(trap);
}

TEST(AbiThreads, ThatMissTogetherBuildOnce) {
  gocl_device* device = nullptr;
  ASSERT_TRUE(ok(gocl_device_open(nullptr, &device)));
  in_parallel(1, [&](int) {
    gocl_kernel* kernel = nullptr;
    EXPECT_TRUE(ok(gocl_kernel_build(device, Adder::kSource, "add", &kernel)));
    gocl_kernel_release(kernel);
  });
  gocl_stats stats;
  gocl_stats_read(device, &stats);
  EXPECT_EQ(stats.builds, 1);
  gocl_device_release(device);
}

TEST(AbiThreads, NeverSeeEachOthersPooledMemory) {
  Adder adder;
  in_parallel(50, [&](int k) {
    std::vector<int32_t> seen(16, -1), marks = ramp(k + 1, 16);
    gocl_memory* buffer = nullptr;
    ASSERT_TRUE(
        ok(gocl_memory_create(adder.device, GOCL_BUFFER, gocl_number(GOCL_INT, 1), 16, nullptr, &buffer)));
    gocl_arg sides[] = {gocl_out(GOCL_INT, seen.data(), 16), gocl_mem(buffer),
                        gocl_in(GOCL_INT, marks.data(), 16)};
    gocl_command copies[2] = {};
    for (int i : {0, 1}) {
      copies[i].kind = GOCL_COPY;
      copies[i].args = sides + i;
      copies[i].arg_count = 2;
    }
    EXPECT_TRUE(ok(gocl_do(adder.device, copies, 2, nullptr)));
    EXPECT_EQ(seen, std::vector<int32_t>(16));
    gocl_memory_release(buffer);
  });
}

TEST(AbiThreads, ShareAQueueAndCancel) {
  Adder adder;
  for (uint32_t flags : {0, GOCL_OUT_OF_ORDER | GOCL_PROFILED}) {
    gocl_queue* queue = nullptr;
    ASSERT_TRUE(ok(gocl_queue_create(adder.device, flags, &queue)));
    in_parallel(50, [&](int k) {
      adder.check(k, 16, [&](const gocl_command& launch) {
        gocl_event* event = nullptr;
        if (gocl_error* error = gocl_queue_submit(queue, &launch, nullptr, 0, &event)) return error;
        // In order, a canceled command would fail the other threads' commands behind it.
        if (flags != 0 && k % 2 == 0) gocl_event_cancel(event);
        gocl_error* error = gocl_event_wait(event, -1, nullptr);
        gocl_event_release(event);
        if (error == nullptr || error->code != GOCL_ERROR_CANCELED) return error;
        gocl_error_free(error);
        return gocl_do(adder.device, &launch, 1, nullptr);
      });
    });
    gocl_queue_release(queue);
  }
}

TEST(AbiThreads, AbandonJobs) {
  constexpr int kCommands = 2000;
  Adder adder;
  in_parallel(2, [&](int) {
    gocl_memory* counter = nullptr;
    ASSERT_TRUE(
        ok(gocl_memory_create(adder.device, GOCL_BUFFER, gocl_number(GOCL_INT, 1), 1, nullptr, &counter)));
    gocl_arg args[] = {gocl_mem(counter), gocl_int(1), gocl_mem(counter)};
    std::vector<gocl_command> steps(kCommands, gocl_call(adder.kernel, gocl_over(1, 0), args, 3));
    int32_t ran = 0;
    // A job may finish before it can be abandoned, and then there is another.
    for (gocl_error* error = nullptr; error == nullptr;) {
      gocl_job* job = nullptr;
      ASSERT_TRUE(ok(gocl_do(adder.device, steps.data(), kCommands, &job)));
      std::jthread abandoner([job] { gocl_job_abandon(job); });
      if (job != nullptr) error = gocl_job_wait(job, -1, nullptr);
      abandoner.join();
      gocl_job_release(job);
      ran += error != nullptr ? error->command : kCommands;
      EXPECT_TRUE(error == nullptr || error->code == GOCL_ERROR_CANCELED);
      gocl_error_free(error);
    }
    int32_t seen = -1;
    args[1] = gocl_int(0);
    args[2] = gocl_out(GOCL_INT, &seen, 1);
    EXPECT_TRUE(ok(gocl_do(adder.device, steps.data(), 1, nullptr)));
    EXPECT_EQ(seen, ran);
    gocl_memory_release(counter);
  });
}

}  // namespace
