#pragma once

#include "device/list.h"

namespace gocl {

struct Answer {
  enum Form { kText, kNumber, kList, kBool } form = kText;
  std::string text;
  std::vector<uint64_t> numbers;
};

// Answers a query given by its OpenCL name, such as CL_DEVICE_MAX_SAMPLERS.
Answer query_hardware(const Hardware& hardware, std::string_view name);

}  // namespace gocl
