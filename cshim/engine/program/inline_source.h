// A user's program with its images turned into plain memory.
#pragma once

#include "device/quirks.h"
#include "program/build_spec.h"

namespace gocl {

// The accessors alone, beside which OpenCL's own image functions still work.
std::string inline_accessors(ImageDialect dialect);

// Nothing if the program has no 2D image, or could behave differently. A build spec that comes back may still
// fail to compile, which means the same.
std::optional<BuildSpec> inline_build_spec(const BuildSpec& original, ImageDialect dialect);

}  // namespace gocl
