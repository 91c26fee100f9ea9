// OpenCL leaves read_imageui and its kin undefined on an image of normalised bytes, which every Go image
// is. Only the compiler knows which image reaches which call, so the calls themselves look at the format.
#pragma once

#include "base/text.h"

namespace gocl {

// OpenCL C to put before the source, after which those functions read and write such an image's bytes.
// Empty if the source cannot name one of them.
std::string integer_image_prelude(std::string_view source);

}  // namespace gocl
