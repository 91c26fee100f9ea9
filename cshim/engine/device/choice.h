#pragma once

#include "device/list.h"

namespace gocl {

// The best device that meets the options, or GOCL_DEVICE where they choose nothing. Throws, listing what
// there is, when none does.
std::shared_ptr<const Hardware> choose_hardware(const gocl_open_options& options);

}  // namespace gocl
