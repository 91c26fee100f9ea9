// The driver's program. One that was put off, or has died with an isolated device's worker, is built when
// next used.
#pragma once

#include "program/compile.h"

namespace gocl {

class ProgramHandle {
 public:
  explicit ProgramHandle(OwnedProgram program) : program_(std::move(program)) {}

  std::shared_ptr<_cl_program> get() const {
    std::lock_guard lock(mutex_);
    if (!program_ || is_dead(program_.get())) program_ = rebuild();
    return program_;
  }
  // As it is: null, dead or alive.
  cl_program raw() const {
    std::lock_guard lock(mutex_);
    return program_.get();
  }

  std::function<OwnedProgram()> rebuild;  // set before the program is shared

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<_cl_program> program_;
};

}  // namespace gocl
