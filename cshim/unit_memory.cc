// Memory and images, as one unit: see unit_device.cc.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "memory/block.cc"
#include "memory/image/convert.cc"
#include "memory/location.cc"
#include "memory/object.cc"
#include "memory/pool.cc"
#include "memory/staging.cc"
#include "memory/stream.cc"
#include "memory/transfer.cc"
#include "memory/view.cc"
// NOLINTEND(bugprone-suspicious-include)
