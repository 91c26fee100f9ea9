// Checks what callers ask for, and makes tasks of it.
#pragma once

#include "launch/task.h"

namespace gocl {

// Null for a marker or a barrier, which have no work of their own.
std::unique_ptr<Task> make_task(Runtime& runtime, const gocl_command& command);
// Prefixes a command's name to the message of the error being handled, and throws it on.
[[noreturn]] void rethrow_for(std::string_view name);

// copy.cc: a copy, a fill or a migration.
std::unique_ptr<Task> make_transfer(Runtime& runtime, const gocl_command& command);
// Gives new memory its contents, or zeros. With `from_copy` they are read as it starts, and not again.
std::unique_ptr<Task> make_initializer(Runtime& runtime, const Memory::Ptr& memory, const void* contents,
                                       bool from_copy);

// result.cc: the rules of gocl_execute. Sets the result's size and, for a picture, the index of the argument
// that gave it, or -1. If the result fits, returns the launch that fills it; else null.
std::unique_ptr<Task> make_execution(const gocl_command& command, gocl_result& result, int32_t& model);

// tune.cc: sets `best` to the launch's grid with the group that ran fastest, or with none if the planner's
// own choice did. The command must last, and the task's stream must be profiled.
std::unique_ptr<Task> make_tuning(const gocl_command& command, Nanos budget, gocl_grid& best);

}  // namespace gocl
