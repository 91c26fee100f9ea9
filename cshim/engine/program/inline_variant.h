// On a CPU a program with images is built again. Its inline variant takes each RGBA8 2D image as an
// InlineImage and each sampler as its mask, gives the same bytes, and runs several times faster. That has a
// variant in turn for all of kInlineFormats, since looking at the format would slow RGBA8 by a fifth.
#pragma once

#include "program/disk.h"

namespace gocl {

// The accessors alone, beside which OpenCL's own image functions still work.
std::string inline_accessors(ImageDialect dialect, bool any_format);

// Nothing if the program has no 2D image, or could behave differently. A build spec that comes back may still
// fail to compile, which means the same.
std::optional<BuildSpec> inline_build_spec(const BuildSpec& original, ImageDialect dialect,
                                           bool any_format = false);

// The inline variant has only the kernels that take images, and no log that users see.
// Null wherever the inline variant might differ or cannot be built: the program then runs on real images.
Program::Ptr make_inline_variant(const std::shared_ptr<Device>& device, const Program& program,
                                 const DiskCache& disk, bool any_format = false);

}  // namespace gocl
