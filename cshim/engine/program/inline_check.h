// Tries the inline accessors against the driver's images, so that a version that differs keeps its own.
#pragma once

#include "device/device.h"

namespace gocl {

// Builds and runs one kernel. The device's images lie in the host's memory.
bool try_inline_accessors(Device& device);

}  // namespace gocl
