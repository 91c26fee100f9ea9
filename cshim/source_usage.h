// How a function's body uses a pointer to numbers. The body holds no directive and no macro.
#pragma once

#include "source_tokens.h"

namespace gocl {

struct Usage {
  bool only_indexed = true;
  bool assigned = false;
};

Usage usage_of(Tokens body, std::string_view pointer);

// Whether the pointer's one use is `pointer[get_global_id(0)] = ...`, which every work-item reaches.
bool is_filled(Tokens body, std::string_view pointer);

}  // namespace gocl
