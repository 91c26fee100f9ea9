// Helpers for tests of the engine's parts.
#pragma once

#include <gtest/gtest.h>

#include "base/error.h"

// Whether the call throws an Error whose message holds `words`.
template <class Call>
testing::AssertionResult is_refused(std::string_view words, Call call) {
  try {
    call();
  } catch (const gocl::Error& error) {
    if (error.message.contains(words)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "refused with: " << error.message;
  }
  return testing::AssertionFailure() << "not refused";
}

#define EXPECT_REFUSED(words, ...) EXPECT_TRUE(is_refused(words, [&] { __VA_ARGS__; }))
