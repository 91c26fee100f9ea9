// Reads kernels' signatures from a SPIR-V module, for which drivers give no argument info.
#pragma once

#include "program/signature.h"

namespace gocl {

// Refuses a module that is cut short or is none, on which drivers have crashed.
Signatures read_spirv(std::string_view module);

}  // namespace gocl
