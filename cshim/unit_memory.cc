// Memory and images, as one unit: see unit_device.cc.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "image_convert.cc"
#include "image_format.cc"
#include "image_inline_check.cc"
#include "memory_block.cc"
#include "memory_heap.cc"
#include "memory_object.cc"
#include "memory_place.cc"
#include "memory_staging.cc"
#include "memory_stream.cc"
#include "memory_sub_buffers.cc"
#include "memory_transfer.cc"
#include "memory_view.cc"
// NOLINTEND(bugprone-suspicious-include)
