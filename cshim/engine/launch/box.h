// One side of a copy or a fill: memory, and a checked box within it.
#pragma once

#include "launch/binding.h"

namespace gocl {

struct Operand {
  // `role` names it in errors. The binding keeps the memory alive, and must not move.
  Operand(const Runtime& runtime, const gocl_arg& arg, const gocl_box& box, const char* role,
          Binding& binding);

  // The bytes from its first to its last.
  size_t span() const;

  Location location;
  Extent extent;
  const gocl_type* type = nullptr;  // of a slice's or a buffer's elements
  gocl_format format{};             // of pixels
  bool shaped = false;              // has rows of its own; a flat run can take any shape of its size
};

}  // namespace gocl
