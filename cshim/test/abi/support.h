// A device and a kernel for tests that go through the C ABI.
#pragma once

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "gocl.h"

inline testing::AssertionResult ok(gocl_error* error) {
  if (error == nullptr) return testing::AssertionSuccess();
  auto failure = testing::AssertionFailure() << error->message;
  gocl_error_free(error);
  return failure;
}

inline std::vector<int32_t> ramp(int32_t first, size_t count) {
  std::vector<int32_t> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

class Adder {
 public:
  static constexpr char kSource[] =
      "kernel void add(global const int* x, int k, global int* y) {"
      "  y[get_global_id(0)] = x[get_global_id(0)] + k;"
      "}";

  explicit Adder(bool is_isolated = false) {
    EXPECT_TRUE(ok(is_isolated ? gocl_device_open_isolated(nullptr, 0, &device)
                               : gocl_device_open(nullptr, &device)));
    EXPECT_TRUE(ok(gocl_kernel_build(device, kSource, "add", &kernel)));
  }
  Adder(const Adder&) = delete;
  ~Adder() {
    gocl_device_release(device);
    gocl_kernel_release(kernel);
  }

  // Adds k to a ramp with run(command), and checks the result.
  template <class Run>
  void check(int32_t k, size_t count, Run run) const {
    std::vector<int32_t> x = ramp(0, count), y(count);
    gocl_arg args[] = {gocl_in(GOCL_INT, x.data(), count), gocl_int(k), gocl_out(GOCL_INT, y.data(), count)};
    ASSERT_TRUE(ok(run(gocl_call(kernel, gocl_over(count, 0), args, 3))));
    ASSERT_TRUE(y == ramp(k, count));
  }

  void check(int32_t k, size_t count = 16) const {
    check(k, count, [&](const gocl_command& launch) { return gocl_do(device, &launch, 1, nullptr); });
  }

  gocl_device* device = nullptr;
  gocl_kernel* kernel = nullptr;
};
