// Each file in this folder is a libFuzzer target that defines fuzz().
#pragma once

#undef NDEBUG
#include <cassert>

#include "base/error.h"

// May throw an Error to refuse the input, and nothing else.
void fuzz(std::string_view input);

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    fuzz({data, size});
  } catch (const gocl::Error& error) {
    assert(!error.message.empty());
  }
  return 0;
}
