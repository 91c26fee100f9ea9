// Asks the device's compiler for the layout of types, with a kernel added to the user's source.
#pragma once

#include "program/signature.h"
#include "program/source/structs.h"

namespace gocl {

struct ProbeRequest {
  bool operator==(const ProbeRequest&) const = default;

  std::string name;
  bool pointee = false;  // the name is a pointer's typedef, and its element is meant
};

// A type for each request; null where the compiler knows none. A struct whose members cannot be named
// comes back with its size alone.
std::vector<const gocl_type*> probe_types(Device& device, const Origin& origin,
                                          const Declarations& declarations,
                                          const std::vector<ProbeRequest>& requests, TypeStore& store);

}  // namespace gocl
