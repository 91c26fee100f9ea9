// The rules of gocl_execute: how many work-items run, and how large the result is.
#pragma once

#include "launch/launch.h"

namespace gocl {

// Sets the result's size. If it fits, returns the launch that fills it; else null.
std::unique_ptr<Launch> launch_for_result(Runtime& runtime, const gocl_command& command, gocl_result& result);

}  // namespace gocl
