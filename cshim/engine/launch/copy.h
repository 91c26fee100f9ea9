// Commands that move memory.
#pragma once

#include "launch/task.h"

namespace gocl {

std::unique_ptr<Task> make_copy(Runtime& runtime, const gocl_command& command);
std::unique_ptr<Task> make_fill(Runtime& runtime, const gocl_command& command);
std::unique_ptr<Task> make_migration(Runtime& runtime, const gocl_command& command);
std::unique_ptr<Task> make_marker();

}  // namespace gocl
