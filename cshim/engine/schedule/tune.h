#pragma once

#include "launch/runtime.h"

namespace gocl {

// The launch's grid with the group that ran fastest, or with none if the planner's own choice did.
gocl_grid tune_launch(const gocl_command& command, Nanos budget, const uint32_t* stop);

}  // namespace gocl
